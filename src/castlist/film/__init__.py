"""Who is on screen in a video, and who speaks."""
