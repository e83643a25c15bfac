"""Finds the programs in a folder, links them and inspects the SPIR-V."""
