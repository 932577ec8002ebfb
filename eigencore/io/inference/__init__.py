"""Stage 3: work out which array holds the faces, their layout and their labels."""
