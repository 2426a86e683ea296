"""Audio to frame tracks: pitch, energy, octave correction and stylisation."""
