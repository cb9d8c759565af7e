// Draws Set from its card.
