"""Word lattices: the graph, its formats, and sentence-unit arcs."""
