"""Score systems that find a culprit."""
