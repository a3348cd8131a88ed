"""Labelled data, metrics and the tables of the paper."""
