from blindtaste.core.access import Action
from blindtaste.core.admin.routing import TeamPages, route
from panels.models import Panel

page = TeamPages(Panel, "panels/<int:pk>/", "panels.admin")
shared_page = TeamPages(Panel, page.prefix, "blindtaste.core.admin")

urlpatterns = [
    route("panels/new/", "panels.admin.views.upload", "new_panel"),
    route("panels/new/<int:job_id>/", "panels.admin.views.review_new", "review_new_panel"),
    page("", "views.home", "panel", Action.SEE),
    page("upload/", "views.upload", "update_panel"),
    page("upload/<int:job_id>/", "views.review_update", "review_panel"),
    shared_page("team/", "team.team", "panel_team", Action.MANAGE),
    page("delete/", "views.delete", "delete_panel", Action.MANAGE),
]
