"""What any program needs: errors, files, checked records, threads, and a little numerics."""
