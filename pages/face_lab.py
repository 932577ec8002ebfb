"""Face lab: make faces, blend them and repair them."""

from pages.ui.frame import open_page
from pages.ui.sections import face_lab as lab_views
from pages.ui.state import choices
from pages.ui.widgets import controls

view = open_page("Any set of weights is a face, even one that nobody has.")
experiments = {"sculpt": lab_views.sculpt, "morph": lab_views.morph, "repair": lab_views.repair}
chosen = controls.segments("Experiment", choices.LAB)
experiments[chosen](view)
