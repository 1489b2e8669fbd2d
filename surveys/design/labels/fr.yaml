# French, by the names in names.py. Model-written, and not validated.

continue: Continuer
agree: J’accepte et je commence
decline: Non, merci
'yes': Oui
'no': Non
dont-know: Je ne sais pas
progress: Page {number} sur {total}
language-menu: Langue
withdraw: Me retirer et effacer mes réponses
preview: "Aperçu : ces réponses ne comptent pas."
finish-by: L’étude est close, mais vous pouvez terminer jusqu’au {time}.
sent-twice: "La page envoyée était déjà enregistrée : vos premières réponses ont été conservées."
before-title: D’abord, quelques questions
list-title: Que pensez-vous de cette liste ?
pair-title: Comparez ces deux listes
items-title: À propos de chaque suggestion
end-title: Dernières questions
optional: (facultatif)
slider-prompt: Déplacez le curseur pour répondre.
no-answer: Pas de réponse
asked-once: Chaque suggestion ne fait l’objet de questions qu’une seule fois.
show-lists: Voir les suggestions
back-to-questions: Retour aux questions
list-name: Liste {name}
only-list: Votre liste
more: Plus
less: Moins
read: Lire
open-link: Ouvrir le lien
close: Fermer
close-tab: Fermez cet onglet pour revenir à l’étude.
choose-title: Que choisiriez-vous ?
choose-exactly: Choisissez-en {count}.
choose-up-to: Choisissez-en {count} au plus.
choose-between: Choisissez-en de {least} à {most}.
none: Aucune de ces propositions
chosen-count: 'Sélection :'
your-choice: Votre choix
quoted-title: « {title} »
joined-titles: '{titles} et {last}'
picks-title: Qu’aimez-vous ?
pick-at-least: Choisissez ce que vous aimez (au moins {wanted}).
rate-at-least: Notez ce que vous connaissez (au moins {wanted}).
picks-purpose: Vos suggestions en seront tirées.
still-to-choose: 'Reste à choisir :'
search-box: Rechercher par titre
search: Rechercher
search-results: Résultats de la recherche
nothing-found: Aucun résultat. Essayez avec moins de mots ou d’autres mots.
picked: Votre sélection
browse: Parcourir
show-earlier: Retour
show-others: En voir d’autres
remove: Retirer
outside-title: Essayez ce système de recommandation
outside-text: Il se trouve sur un autre site. Quand vous aurez terminé, revenez ici pour les questions.
outside-open: Ouvrir le système
outside-done-title: Avez-vous fini de l’essayer ?
outside-again: Le rouvrir
outside-lost: Pour continuer, revenez à la page de l’étude ou rouvrez votre lien.
outside-questions-title: Qu’en avez-vous pensé ?
waiting-title: Préparation de vos suggestions
waiting-text: Cela prend quelques secondes. La suite s’affichera automatiquement.
late-title: Vos suggestions ne sont pas arrivées
late-text: Le problème vient de nous, pas de vous, et vos réponses sont enregistrées.
try-again: Réessayer
welcome-back-title: Bon retour parmi nous
welcome-back-text: Vos réponses sont enregistrées. S’il reste une place, vous reprendrez là où vous en étiez.
saved-title: Cette page est déjà enregistrée
saved-text: Ses réponses ne peuvent plus être modifiées. Veuillez reprendre là où vous en étiez.
errors: Veuillez revoir les questions signalées ci-dessous. Vos autres réponses sont conservées.
error-prefix: 'Erreur :'
required: Veuillez répondre à cette question.
invalid-choice: Veuillez choisir l’une des réponses.
too-few: Veuillez en choisir encore {missing}.
too-many: Veuillez en choisir {excess} de moins.
exclusive: « {choice} » ne peut pas être coché avec d’autres réponses.
same-rank: Donnez un rang différent à chaque liste.
not-a-number: Veuillez saisir un nombre.
too-low: La valeur doit être au moins {limit_value}.
too-high: La valeur doit être au plus {limit_value}.
too-long: Veuillez écrire au plus {limit_value} caractères ({show_value} actuellement).
bad-character: Le texte contient un caractère non autorisé.
fault-title: Un problème est survenu de notre côté
fault-text: Les pages précédentes sont enregistrées. Patientez un instant, puis rechargez cette page pour la renvoyer.
complete-title: Merci
complete-text: Vos réponses sont enregistrées.
debrief-title: À propos de cette étude
keep-address: Gardez l’adresse de cette page au cas où vous souhaiteriez vous retirer plus tard.
screened-out-title: Merci de votre intérêt
screened-out-text: Cette étude s’adresse à un autre public.
full-title: Cette étude est complète
full-text: Merci de votre intérêt. Une place se libérera peut-être plus tard.
check-again: Vérifier à nouveau
declined-title: Vous ne participez pas
declined-text: Aucun problème. Vous pouvez fermer cette page.
reconsider: Finalement, je souhaite participer
withdraw-title: Vous retirer de cette étude ?
withdraw-text: Toutes vos réponses seront effacées et retirées des résultats. Cette action est irréversible.
withdraw-series: Cela vaut aussi pour vos autres participations, et vous ne recevrez plus d’invitation.
next-session: Commencer la séance suivante
next-session-at: Votre prochaine séance ouvre le {time}. Veuillez garder l’adresse de cette page et y revenir à ce moment-là.
go-back: Non, revenir
withdrawn-title: Votre retrait est enregistré
withdrawn-text: Vos réponses ont été effacées.
failed-title: Nous n’avons pas pu préparer vos suggestions
failed-text: Veuillez nous excuser. Le problème vient de nous, et toute récompense prévue vous reste acquise.
reward-offer: "Récompense pour avoir terminé l’étude : {reward}"
reward: Votre récompense
voucher: Votre bon
voucher-due: Votre bon apparaîtra sur cette page dès qu’il y en aura de nouveaux.
voucher-held: Votre bon apparaîtra sur cette page une fois les participations vérifiées par l’équipe de recherche. Veuillez en garder l’adresse.
voucher-elsewhere: Le bon apparaît sur le lien personnel de la personne qui participe.
completion-code: Votre code de fin
finish: Terminer et revenir
give-back: Veuillez retourner sur le site d’où vous venez, et y rendre ou annuler votre participation. Aucun code n’est nécessaire.
not-open-title: Cette étude n’a pas encore commencé
not-open-text: Veuillez revenir après le {time}.
closed-title: Cette étude est close
closed-text: Elle n’accepte plus de réponses.
expired-title: Ce lien n’est pas valide ou a expiré
no-id-title: Il manque votre identifiant dans ce lien
open-again: Veuillez rouvrir l’étude depuis votre invitation.
elsewhere-title: Vous avez déjà commencé
elsewhere-text: Veuillez continuer dans le navigateur où vous avez commencé.
crowded-title: Trop de personnes se sont connectées depuis votre réseau
crowded-text: Veuillez réessayer dans une heure.
invitation-subject: "Invitation : {title}"
invitation-text: Nous aimerions avoir votre avis sur quelques suggestions, pour notre étude « {title} ».
reminder-subject: "Rappel : {title}"
reminder-text: Il est encore temps de participer à « {title} ». Si vous avez commencé, vous pouvez reprendre là où vous en étiez.
session-subject: 'Votre prochaine séance : {title}'
session-text: Merci de participer à « {title} ». Votre prochaine séance est prête.
private-link: "Ce lien vous est personnel : merci de ne pas le transmettre."
mail-footer: "Pour ne plus recevoir nos invitations : {link}"
not-found-title: Page introuvable
not-found-text: Veuillez vérifier que le lien est complet.
unsubscribe: Se désabonner
unsubscribe-title: Ne plus recevoir d’invitations ?
unsubscribe-text: Aucune étude de ce site ne vous enverra plus d’e-mail.
unsubscribed-title: Votre désabonnement est enregistré
comma: ', '
consent: Nous allons vous suggérer des {items} et vous demander ce que vous en pensez. La participation est volontaire. Vos réponses sont analysées sous un pseudonyme. Vous pouvez arrêter à tout moment et les faire effacer.
consent-series: Si vous participez plusieurs fois, vos réponses sont reliées sous ce pseudonyme.
consent-user-id: L’équipe de cette étude peut aussi relier vos réponses à votre identifiant d’utilisateur.
instructions: Il n’y a pas de bonne ou de mauvaise réponse. Les critiques sont bienvenues et sans effet sur une éventuelle récompense.
debrief: Cette étude compare des méthodes de suggestion. Nous n’avons pas dit quelle méthode avait produit quelle liste, afin que seules les suggestions soient jugées.
