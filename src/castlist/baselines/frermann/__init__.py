"""The systems of Frermann, Cohen and Lapata (2018): does this sentence mention the culprit?"""
