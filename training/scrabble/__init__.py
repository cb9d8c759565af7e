"""Renders Scrabble boards, and defines the grid finder and the tile reader."""
