"""Every message that a participant can meet, under the name that `labels` knows it by.

Study files hold these names, so never change one. A message is spelt as gettext gets it; of one
with a plural, that is the singular.
"""

from django.utils.translation import gettext_lazy as _

from blindtaste.core.i18n.translation import gettext_noop
from blindtaste.core.texts import Label

Messages = dict[str, str]  # by name

BUTTONS = {
    "continue": "Continue",
    "agree": "I agree, start",
    "decline": "No, thanks",
    "yes": "Yes",
    "no": "No",
    "dont-know": "Don't know",
}
EVERY_PAGE = {
    "progress": "Page %(number)s of %(total)s",
    "language-menu": "Language",
    "withdraw": "Withdraw and erase my answers",
    "preview": "Preview: these answers do not count.",
    "finish-by": "The study has closed, but you can finish until %(time)s.",
    "sent-twice": (
        "The page that you sent was already saved, so your first answers to it were kept."
    ),
}
QUESTIONS = {
    "before-title": "A few questions first",
    "list-title": "What do you think of this list?",
    "pair-title": "Compare these two lists",
    "items-title": "About each suggestion",
    "end-title": "Last questions",
    "optional": "(optional)",
    "slider-prompt": "Move the slider to answer.",
    "no-answer": "No answer",
    "asked-once": "We ask about each suggestion only once.",
    "show-lists": "Show suggestions",
    "back-to-questions": "Back to the questions",
}
LISTS = {
    "list-name": "List %(name)s",
    "only-list": "Your list",
    "more": "More",
    "less": "Less",
    "read": "Read",
    "open-link": "Open the link",
    "close": "Close",
    "close-tab": "Close this tab to go back to the study.",
    "choose-title": "Which would you choose?",
    "choose-exactly": "Choose %(count)s.",
    "choose-up-to": "Choose up to %(count)s.",
    "choose-between": "Choose %(least)s to %(most)s.",
    "none": "None of these",
    "chosen-count": "Chosen:",
    "your-choice": "Your choice",
    "quoted-title": "“%(title)s”",
    "joined-titles": "%(titles)s and %(last)s",
}
FAVOURITES = {
    "picks-title": "What do you like?",
    "pick-at-least": "Pick at least %(wanted)s that you like.",
    "rate-at-least": "Rate at least %(wanted)s that you know.",
    "picks-purpose": "Your suggestions are made from them.",
    "still-to-choose": "Still to choose:",
    "search-box": "Search by title",
    "search": "Search",
    "search-results": "Search results",
    "nothing-found": "Nothing was found. Try fewer or other words.",
    "picked": "Chosen so far",
    "browse": "Browse",
    "show-earlier": "Earlier ones",
    "show-others": "Show others",
    "remove": "Remove",
}
OUTSIDE = {
    "outside-title": "Try this recommender",
    "outside-text": (
        "It is on another site. When you have finished, come back here for the questions."
    ),
    "outside-open": "Open the recommender",
    "outside-done-title": "Have you finished trying it?",
    "outside-again": "Open it again",
    "outside-lost": "To go on, return to the study's page or open your link to it again.",
    "outside-questions-title": "What did you think of it?",
}
WAITING = {
    "waiting-title": "Preparing your suggestions",
    "waiting-text": "This takes a few seconds. The page moves on by itself.",
    "late-title": "Your suggestions did not arrive",
    "late-text": "The fault is ours, not yours, and your answers so far are saved.",
    "try-again": "Try again",
    "welcome-back-title": "Welcome back",
    "welcome-back-text": (
        "Your answers so far are saved. If there is still a place, you go on where you stopped."
    ),
    "saved-title": "This page is already saved",
    "saved-text": "Its answers cannot be changed. Please go on where you stopped.",
}
ERRORS = {
    "errors": (
        "Some questions need another look. They are marked below; your other answers are kept."
    ),
    "error-prefix": "Error:",
    "required": "Please answer this question.",
    "invalid-choice": "Please choose one of the answers.",
    "too-few": "Please choose %(missing)s more.",
    "too-many": "Please choose %(excess)s fewer.",
    "exclusive": "“%(choice)s” cannot be ticked with other answers.",
    "same-rank": "Give each list a different rank.",
    "not-a-number": "Enter a number.",
    "too-low": "Ensure this value is greater than or equal to %(limit_value)s.",
    "too-high": "Ensure this value is less than or equal to %(limit_value)s.",
    "too-long": (
        "Ensure this value has at most %(limit_value)d character (it has %(show_value)d)."
    ),
    "bad-character": "Null characters are not allowed.",
    "fault-title": "Something went wrong on our side",
    "fault-text": "Earlier pages are saved. Wait a moment, then reload this page to send it again.",
}
ENDINGS = {
    "complete-title": "Thank you",
    "complete-text": "Your answers are saved.",
    "debrief-title": "About this study",
    "keep-address": "Keep this page's address if you may want to withdraw later.",
    "screened-out-title": "Thank you for your interest",
    "screened-out-text": "This study is looking for a different group of people.",
    "full-title": "This study is full",
    "full-text": "Thank you for your interest. A place may come free later.",
    "check-again": "Check again",
    "declined-title": "You are not taking part",
    "declined-text": "That is fine. You can close this page.",
    "reconsider": "I would like to take part after all",
    "withdraw-title": "Withdraw from this study?",
    "withdraw-text": (
        "All your answers will be erased and removed from the results. This cannot be undone."
    ),
    "withdraw-series": (
        "This also covers the other times that you took part, and you will not be invited again."
    ),
    "next-session": "Start the next session",
    "next-session-at": (
        "Your next session opens at %(time)s. Please keep this page's address, and come back to it "
        "then."
    ),
    "go-back": "No, go back",
    "withdrawn-title": "You have withdrawn",
    "withdrawn-text": "Your answers have been erased.",
    "failed-title": "We could not prepare your suggestions",
    "failed-text": (
        "We are sorry. The fault is ours, and any reward for taking part is still yours."
    ),
}
REWARDS = {
    "reward-offer": "Reward for completing the study: %(reward)s",
    "reward": "Your reward",
    "voucher": "Your voucher",
    "voucher-due": "Your voucher will appear on this page as soon as there are more.",
    "voucher-held": (
        "Your voucher will appear on this page once the researchers have checked the entries. "
        "Please keep its address."
    ),
    "voucher-elsewhere": "The voucher appears on the participant's own link.",
    "completion-code": "Your completion code",
    "finish": "Finish and return",
    "give-back": (
        "Please go back to the site that sent you here, and return or cancel your submission "
        "there. You need no code for that."
    ),
}
NO_ENTRY = {
    "not-open-title": "This study has not started yet",
    "not-open-text": "Please come back after %(time)s.",
    "closed-title": "This study is closed",
    "closed-text": "It no longer takes answers.",
    "expired-title": "This link is not valid, or has expired",
    "no-id-title": "This link lacks your participant id",
    "open-again": "Please open the study again from where you were invited.",
    "elsewhere-title": "You have already started",
    "elsewhere-text": "Please go on in the browser in which you began.",
    "crowded-title": "Too many people have entered from your network",
    "crowded-text": "Please try again in an hour.",
}
MAIL = {
    "invitation-subject": "Invitation: {title}",
    "invitation-text": "We would like your opinion on a few suggestions, for our study “{title}”.",
    "reminder-subject": "Reminder: {title}",
    "reminder-text": (
        "There is still time to take part in “{title}”. If you have begun, you can go on where "
        "you stopped."
    ),
    "session-subject": "Your next session: {title}",
    "session-text": "Thank you for taking part in “{title}”. Your next session is ready.",
    "private-link": "This link is yours alone, so please do not pass it on.",
    "mail-footer": "To get no more invitations from us: %(link)s",
}

GROUPS: list[tuple[Label, Messages]] = [
    (_("Main buttons"), BUTTONS),
    (_("On every page"), EVERY_PAGE),
    (_("Around the questions"), QUESTIONS),
    (_("Lists and choosing"), LISTS),
    (_("Picking favourites"), FAVOURITES),
    (_("Trying another site"), OUTSIDE),
    (_("Waiting and coming back"), WAITING),
    (_("Error messages"), ERRORS),
    (_("Last pages and withdrawing"), ENDINGS),
    (_("Rewards and codes"), REWARDS),
    (_("When someone cannot enter"), NO_ENTRY),
    (_("Invitations and reminders"), MAIL),
]
REPLACEABLE = {name: message for _title, group in GROUPS for name, message in group.items()}

# These pages belong to no study, so they are translated but cannot be replaced.
OF_THE_SITE = {
    "not-found-title": "Page not found",
    "not-found-text": "Please check that you have the whole link.",
    "unsubscribe": "Unsubscribe",
    "unsubscribe-title": "Get no more invitations?",
    "unsubscribe-text": "No study on this site will email you again.",
    "unsubscribed-title": "You are unsubscribed",
}
# Nor can this, since a label has no space at its end. gettext puts a context before \x04.
PUNCTUATION = {"comma": "between quoted titles\x04, "}
# The study's settings of the same names replace these. Its own consent text replaces all three.
STANDARD_TEXTS = {
    "consent": gettext_noop(
        "We will show you suggested {items} and ask what you think of them. Taking part is "
        "voluntary. Your answers are analysed under a pseudonym. You can stop at any time and have "
        "them erased."
    ),
    "consent-series": gettext_noop(
        "If you take part more than once, your answers are linked under that pseudonym."
    ),
    "consent-user-id": gettext_noop(
        "The team that runs this study can also link your answers to your user id."
    ),
    "instructions": gettext_noop(
        "There are no right or wrong answers. Criticism is welcome and never affects any reward."
    ),
    "debrief": gettext_noop(
        "This study compares methods of making suggestions. We did not say which method made "
        "which list, so that only the suggestions themselves were judged."
    ),
}

MESSAGES = REPLACEABLE | OF_THE_SITE | PUNCTUATION | STANDARD_TEXTS
NAMES = {message: name for name, message in MESSAGES.items()}
