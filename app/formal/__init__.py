"""Formal MITI coding: the sample, the codes, the ratings and the form."""
