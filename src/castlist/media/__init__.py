"""Frames, shots and sound from a video file. Time is the presentation timestamp."""
