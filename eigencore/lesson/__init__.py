"""The maths and the pictures of the app's Learn page, which teaches PCA on any faces.

The maths, in the lesson's order: `plane` (two pixels), `directions` (all the pixels), `bases`
(random directions and cosines), `parts` (NMF and ICA) and `shifting`. Then `drawings` and `scenes`
turn their results into what the browser shows.
"""
