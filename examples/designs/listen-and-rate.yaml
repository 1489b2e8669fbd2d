# Two playlists. People listen to each track and rate it, and then the playlist.
# The shape follows Hadash et al. (2019).
slug: listen-and-rate
title: Tunes for classic books
item_name: [tune, tunes]
catalogue: data/tunes.csv
media: data/media
layout: list
algorithms:
  - {name: familiar, lists: data/playlists.csv}
  - {name: adventurous, lists: data/playlists.csv}
instructions: Please listen to each tune before you rate it.
constructs: [satisfaction]
questions:
  - {code: enjoyed, place: item, role: liked, text: I enjoyed this tune.}
