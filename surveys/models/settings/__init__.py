"""What a researcher can set on a study: a module per concern, which `Study` joins.

To add a setting, define it in its concern's module and name it in a form. The study file reads and
writes it, and the form gives it a box, from that one definition: see `definition`. A new section of
the file also needs its place in `importing.studyfile.keys.SECTIONS`.
"""
