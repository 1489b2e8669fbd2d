from django.dispatch import Signal

# Sent with `study_id`, inside the erasing transaction: whatever was computed from the answers must
# go too.
answers_erased = Signal()

# Sent with `study` just before it is anonymised: the last chance to work out anything from user ids
# or exact
# attributes. `crowds` says by pseudonym who will look alike, if any attributes came from a panel.
anonymising = Signal()
