// Draws chess from its card.
