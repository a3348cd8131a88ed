"""A whole corpus, on every core or on Ray, in a run that can be stopped and taken up again.

The process in charge lists the stories and writes every file. Workers only analyse, so one that
dies, or outlives its run, can spoil nothing.
"""
