"""Kaldi data dirs, read and written."""
