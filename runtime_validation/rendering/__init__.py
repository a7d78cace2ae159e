"""Turns recorded results into the tables and the chart of the manual."""
