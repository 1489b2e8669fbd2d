from blindtaste.core.admin.pages import EDITORS, MEMBERS, OWNERS, route
from panels.models import Panel

VIEWS = "panels.admin.views"
urlpatterns = [
    route("panels/new/", f"{VIEWS}.upload", "new_panel"),
    route("panels/new/<int:job_id>/", f"{VIEWS}.review_new", "review_new_panel"),
    route("panels/<int:pk>/", f"{VIEWS}.home", "panel", Panel, MEMBERS),
    route("panels/<int:pk>/upload/", f"{VIEWS}.upload", "update_panel", Panel, EDITORS),
    route(
        "panels/<int:pk>/upload/<int:job_id>/",
        f"{VIEWS}.review_update",
        "review_panel",
        Panel,
        EDITORS,
    ),
    route("panels/<int:pk>/team/", "blindtaste.core.admin.team.team", "panel_team", Panel, OWNERS),
    route("panels/<int:pk>/delete/", f"{VIEWS}.delete", "delete_panel", Panel, OWNERS),
]
