"""The recipe for the weightless picture graphs."""
