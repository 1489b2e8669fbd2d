from django.dispatch import Signal

# Sent with `study_id`, inside the erasing transaction: whatever was computed from the answers must go too.
answers_erased = Signal()

# Sent with `study` just before it is anonymised: the last chance to work out anything that needs a user id.
anonymising = Signal()
