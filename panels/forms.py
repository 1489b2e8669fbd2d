"""What the upload of a panel says and asks, on a panel's own pages and on a study's."""

from django import forms
from django.utils.translation import gettext_lazy as _

from blindtaste.core.texts import lines

PANEL_FILE = _(
    "A row per person: user_id, an optional email, and any attributes, such as country or activity."
)


class PanelFileForm(forms.Form):
    keep = forms.CharField(
        label=_("Columns to keep although they identify people"),
        help_text=_(
            "Their headers, with commas between them. By default, columns such as names and phone "
            "numbers are not stored."
        ),
        required=False,
    )
    folded = {_("Advanced"): ["keep"]}

    def clean_keep(self) -> list[str]:
        return lines(self.cleaned_data["keep"].replace(",", "\n"))
