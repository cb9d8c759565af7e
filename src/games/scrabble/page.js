// Draws Scrabble from its card.
