# German, by the names in names.py. Model-written, and not validated.

continue: Weiter
agree: Zustimmen und starten
decline: Nein, danke
'yes': Ja
'no': Nein
dont-know: Weiß nicht
progress: Seite {number} von {total}
language-menu: Sprache
withdraw: Teilnahme widerrufen und Antworten löschen
preview: "Vorschau: Diese Antworten zählen nicht."
finish-by: Die Studie ist beendet, Sie können aber noch bis {time} abschließen.
sent-twice: Diese Seite war bereits gespeichert. Es gelten Ihre ersten Antworten.
before-title: Zuerst ein paar Fragen
list-title: Was halten Sie von dieser Liste?
pair-title: Vergleichen Sie diese beiden Listen
items-title: Zu den einzelnen Vorschlägen
end-title: Letzte Fragen
optional: (freiwillig)
slider-prompt: Bewegen Sie den Regler, um zu antworten.
no-answer: Keine Antwort
asked-once: Wir fragen zu jedem Vorschlag nur einmal.
show-lists: Vorschläge anzeigen
back-to-questions: Zurück zu den Fragen
list-name: Liste {name}
only-list: Ihre Liste
more: Mehr
less: Weniger
read: Lesen
open-link: Link öffnen
close: Schließen
close-tab: Schließen Sie diesen Tab, um zur Studie zurückzukehren.
choose-title: Was würden Sie wählen?
choose-exactly: Wählen Sie {count} aus.
choose-up-to: Wählen Sie bis zu {count} aus.
choose-between: Wählen Sie {least} bis {most} aus.
none: Nichts davon
chosen-count: 'Gewählt:'
your-choice: Ihre Wahl
quoted-title: „{title}“
joined-titles: '{titles} und {last}'
picks-title: Was gefällt Ihnen?
pick-at-least: Wählen Sie, was Ihnen gefällt (mindestens {wanted}).
rate-at-least: Bewerten Sie, was Sie kennen (mindestens {wanted}).
picks-purpose: Daraus entstehen Ihre Vorschläge.
still-to-choose: 'Noch zu wählen:'
search-box: Nach Titel suchen
search: Suchen
search-results: Suchergebnisse
nothing-found: Nichts gefunden. Versuchen Sie es mit weniger oder anderen Wörtern.
picked: Bisher gewählt
browse: Stöbern
show-earlier: Vorherige
show-others: Weitere anzeigen
remove: Entfernen
outside-title: Probieren Sie dieses Empfehlungssystem aus
outside-text: Es befindet sich auf einer anderen Website. Kommen Sie danach für die Fragen hierher zurück.
outside-open: Empfehlungssystem öffnen
outside-done-title: Sind Sie mit dem Ausprobieren fertig?
outside-again: Noch einmal öffnen
outside-lost: Um fortzufahren, kehren Sie zur Seite der Studie zurück oder öffnen Sie Ihren Link erneut.
outside-questions-title: Wie fanden Sie es?
waiting-title: Ihre Vorschläge werden vorbereitet
waiting-text: Das dauert ein paar Sekunden. Danach geht es von selbst weiter.
late-title: Ihre Vorschläge sind nicht angekommen
late-text: Der Fehler liegt bei uns, nicht bei Ihnen. Ihre bisherigen Antworten sind gespeichert.
try-again: Erneut versuchen
welcome-back-title: Willkommen zurück
welcome-back-text: Ihre bisherigen Antworten sind gespeichert. Wenn noch ein Platz frei ist, geht es dort weiter, wo Sie aufgehört haben.
saved-title: Diese Seite ist bereits gespeichert
saved-text: Die Antworten lassen sich nicht mehr ändern. Bitte machen Sie dort weiter, wo Sie aufgehört haben.
errors: Bitte sehen Sie sich die unten markierten Fragen noch einmal an. Ihre übrigen Antworten bleiben erhalten.
error-prefix: 'Fehler:'
required: Bitte beantworten Sie diese Frage.
invalid-choice: Bitte wählen Sie eine der Antworten.
too-few: Bitte wählen Sie noch {missing} aus.
too-many: Bitte wählen Sie {excess} weniger aus.
exclusive: „{choice}“ lässt sich nicht mit anderen Antworten kombinieren.
same-rank: Geben Sie jeder Liste einen anderen Rang.
not-a-number: Bitte geben Sie eine Zahl ein.
too-low: Der Wert muss mindestens {limit_value} sein.
too-high: Der Wert darf höchstens {limit_value} sein.
too-long: Bitte schreiben Sie höchstens {limit_value} Zeichen (derzeit {show_value}).
bad-character: Der Text enthält ein unzulässiges Zeichen.
fault-title: Bei uns ist etwas schiefgegangen
fault-text: Die vorherigen Seiten sind gespeichert. Warten Sie kurz und laden Sie diese Seite neu, um sie erneut zu senden.
complete-title: Vielen Dank
complete-text: Ihre Antworten sind gespeichert.
debrief-title: Über diese Studie
keep-address: Bewahren Sie die Adresse dieser Seite auf, falls Sie Ihre Teilnahme später widerrufen möchten.
screened-out-title: Vielen Dank für Ihr Interesse
screened-out-text: Diese Studie richtet sich an eine andere Personengruppe.
full-title: Alle Plätze sind vergeben
full-text: Vielen Dank für Ihr Interesse. Vielleicht wird später ein Platz frei.
check-again: Erneut prüfen
declined-title: Sie nehmen nicht teil
declined-text: Das ist in Ordnung. Sie können diese Seite schließen.
reconsider: Ich möchte doch teilnehmen
withdraw-title: Teilnahme widerrufen?
withdraw-text: Alle Ihre Antworten werden gelöscht und aus den Ergebnissen entfernt. Das lässt sich nicht rückgängig machen.
withdraw-series: Das gilt auch für Ihre anderen Teilnahmen, und Sie werden nicht mehr eingeladen.
next-session: Nächste Sitzung beginnen
next-session-at: Ihre nächste Sitzung beginnt am {time}. Bitte bewahren Sie die Adresse dieser Seite auf und kommen Sie dann hierher zurück.
go-back: Nein, zurück
withdrawn-title: Sie haben Ihre Teilnahme widerrufen
withdrawn-text: Ihre Antworten wurden gelöscht.
failed-title: Wir konnten Ihre Vorschläge nicht erstellen
failed-text: Das tut uns leid. Der Fehler liegt bei uns, und eine etwaige Vergütung erhalten Sie trotzdem.
reward-offer: "Vergütung für den Abschluss der Studie: {reward}"
reward: Ihre Vergütung
voucher: Ihr Gutschein
voucher-due: Ihr Gutschein erscheint auf dieser Seite, sobald wieder welche verfügbar sind.
voucher-held: Ihr Gutschein erscheint auf dieser Seite, sobald das Forschungsteam die Teilnahmen geprüft hat. Bitte bewahren Sie die Adresse auf.
voucher-elsewhere: Der Gutschein erscheint unter dem eigenen Link der teilnehmenden Person.
completion-code: Ihr Abschlusscode
finish: Abschließen und zurückkehren
give-back: Bitte kehren Sie zu der Website zurück, von der Sie kamen, und geben Sie Ihre Teilnahme dort zurück oder brechen Sie sie ab. Dafür brauchen Sie keinen Code.
not-open-title: Diese Studie hat noch nicht begonnen
not-open-text: Bitte kommen Sie ab {time} wieder.
closed-title: Diese Studie ist beendet
closed-text: Sie nimmt keine Antworten mehr an.
expired-title: Dieser Link ist ungültig oder abgelaufen
no-id-title: In diesem Link fehlt Ihre Teilnahme-ID
open-again: Bitte öffnen Sie die Studie erneut über Ihre Einladung.
elsewhere-title: Sie haben bereits begonnen
elsewhere-text: Bitte machen Sie in dem Browser weiter, in dem Sie begonnen haben.
crowded-title: Aus Ihrem Netzwerk kamen zu viele Teilnahmen
crowded-text: Bitte versuchen Sie es in einer Stunde erneut.
invitation-subject: "Einladung: {title}"
invitation-text: Für unsere Studie „{title}“ hätten wir gern Ihre Meinung zu einigen Vorschlägen.
reminder-subject: "Erinnerung: {title}"
reminder-text: Sie können noch an „{title}“ teilnehmen. Wenn Sie schon begonnen haben, geht es dort weiter, wo Sie aufgehört haben.
session-subject: 'Ihre nächste Sitzung: {title}'
session-text: Vielen Dank für Ihre Teilnahme an „{title}“. Ihre nächste Sitzung steht bereit.
private-link: Dieser Link ist nur für Sie bestimmt. Bitte geben Sie ihn nicht weiter.
mail-footer: "Wenn Sie keine Einladungen mehr von uns möchten: {link}"
not-found-title: Seite nicht gefunden
not-found-text: Bitte prüfen Sie, ob der Link vollständig ist.
unsubscribe: Abmelden
unsubscribe-title: Keine Einladungen mehr erhalten?
unsubscribe-text: Keine Studie dieser Website wird Ihnen mehr E-Mails senden.
unsubscribed-title: Sie sind abgemeldet
comma: ', '
consent: Wir schlagen Ihnen {items} vor und fragen, was Sie davon halten. Die Teilnahme ist freiwillig. Ihre Antworten werden unter einem Pseudonym ausgewertet. Sie können jederzeit aufhören und sie löschen lassen.
consent-series: Wenn Sie mehrmals teilnehmen, werden Ihre Antworten unter diesem Pseudonym verknüpft.
consent-user-id: Das Team dieser Studie kann Ihre Antworten außerdem mit Ihrer Nutzerkennung verknüpfen.
instructions: Es gibt keine richtigen oder falschen Antworten. Kritik ist willkommen und hat keinen Einfluss auf eine Vergütung.
debrief: Diese Studie vergleicht Verfahren, die Vorschläge erstellen. Wir haben nicht gesagt, welche Liste von welchem Verfahren stammt, damit allein die Vorschläge beurteilt werden.
