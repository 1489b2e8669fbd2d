"""The page on which a person waits for live lists, or asks for another attempt."""

from django.http import HttpResponse

from surveys.taking import live_lists
from surveys.taking.steps.base import StepView

RELOAD_SECONDS = 1


class FetchingView(StepView):
    def show(self) -> HttpResponse:
        fetching = live_lists.is_fetching(self.person)
        attempts = self.person.fetch_attempts
        response = self.visit.render(
            "waiting", step=self.step.key, fetching=fetching, attempts=attempts
        )
        if fetching:
            response["Refresh"] = RELOAD_SECONDS
        return response

    def submit(self) -> HttpResponse:
        attempts = self.person.fetch_attempts
        # Only the page that told of the latest attempt's failure starts another.
        if self.visit.request.POST.get("attempts") == str(attempts):
            live_lists.start(self.blueprint, self.person, after_attempts=attempts)
        return self.visit.redirect(self.person)
