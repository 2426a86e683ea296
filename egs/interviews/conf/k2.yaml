# Adds word lattices from k2. Run steps/install_k2.sh first, or set K2_PYTHON.
recognisers: {k2: k2}
k2_text: [ami/ref, icsi/ref, earnings/ref]
