"""Lhotse manifests, read and written as plain JSON."""
