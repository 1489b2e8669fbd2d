# Dutch, by the names in names.py. Model-written, and not validated.

continue: Verder
agree: Akkoord, beginnen
decline: Nee, bedankt
'yes': Ja
'no': Nee
dont-know: Weet ik niet
progress: Pagina {number} van {total}
language-menu: Taal
withdraw: Stoppen en mijn antwoorden wissen
preview: "Voorbeeld: deze antwoorden tellen niet mee."
finish-by: Het onderzoek is gesloten, maar u kunt het nog afmaken tot {time}.
sent-twice: De verzonden pagina was al opgeslagen, dus uw eerste antwoorden zijn bewaard.
before-title: Eerst een paar vragen
list-title: Wat vindt u van deze lijst?
pair-title: Vergelijk deze twee lijsten
items-title: Over elke suggestie
end-title: Laatste vragen
optional: (optioneel)
slider-prompt: Verplaats de schuif om te antwoorden.
no-answer: Geen antwoord
asked-once: We vragen maar één keer naar elke suggestie.
show-lists: Suggesties tonen
back-to-questions: Terug naar de vragen
list-name: Lijst {name}
only-list: Uw lijst
more: Meer
less: Minder
read: Lezen
open-link: Link openen
close: Sluiten
close-tab: Sluit dit tabblad om terug te gaan naar het onderzoek.
choose-title: Wat zou u kiezen?
choose-exactly: Kies er {count}.
choose-up-to: Kies er maximaal {count}.
choose-between: Kies er {least} tot {most}.
none: Geen van deze
chosen-count: 'Gekozen:'
your-choice: Uw keuze
quoted-title: ‘{title}’
joined-titles: '{titles} en {last}'
picks-title: Waar houdt u van?
pick-at-least: Kies wat u leuk vindt (minstens {wanted}).
rate-at-least: Beoordeel wat u kent (minstens {wanted}).
picks-purpose: Daarop worden uw suggesties gebaseerd.
still-to-choose: 'Nog te kiezen:'
search-box: Zoeken op titel
search: Zoeken
search-results: Zoekresultaten
nothing-found: Niets gevonden. Probeer minder of andere woorden.
picked: Tot nu toe gekozen
browse: Bladeren
show-earlier: Vorige
show-others: Andere tonen
remove: Verwijderen
outside-title: Probeer dit aanbevelingssysteem
outside-text: Het staat op een andere site. Kom daarna hier terug voor de vragen.
outside-open: Het systeem openen
outside-done-title: Bent u klaar met proberen?
outside-again: Opnieuw openen
outside-lost: Ga terug naar de pagina van het onderzoek of open uw link opnieuw om verder te gaan.
outside-questions-title: Wat vond u ervan?
waiting-title: Uw suggesties worden voorbereid
waiting-text: Dit duurt een paar seconden. De pagina gaat vanzelf verder.
late-title: Uw suggesties zijn niet aangekomen
late-text: De fout ligt bij ons, niet bij u. Uw antwoorden tot nu toe zijn opgeslagen.
try-again: Opnieuw proberen
welcome-back-title: Welkom terug
welcome-back-text: Uw antwoorden tot nu toe zijn opgeslagen. Als er nog plaats is, gaat u verder waar u was gebleven.
saved-title: Deze pagina is al opgeslagen
saved-text: De antwoorden kunnen niet meer worden gewijzigd. Ga verder waar u was gebleven.
errors: Bekijk de hieronder gemarkeerde vragen nog eens. Uw andere antwoorden blijven bewaard.
error-prefix: 'Fout:'
required: Beantwoord deze vraag, alstublieft.
invalid-choice: Kies een van de antwoorden.
too-few: Kies er nog {missing}.
too-many: Kies er {excess} minder.
exclusive: ‘{choice}’ kan niet samen met andere antwoorden worden aangevinkt.
same-rank: Geef elke lijst een andere plaats.
not-a-number: Vul een getal in.
too-low: De waarde moet minstens {limit_value} zijn.
too-high: De waarde mag hoogstens {limit_value} zijn.
too-long: Gebruik hoogstens {limit_value} tekens (nu {show_value}).
bad-character: De tekst bevat een teken dat niet is toegestaan.
fault-title: Er is bij ons iets misgegaan
fault-text: Eerdere pagina's zijn opgeslagen. Wacht even en laad deze pagina dan opnieuw om haar nogmaals te verzenden.
complete-title: Hartelijk dank
complete-text: Uw antwoorden zijn opgeslagen.
debrief-title: Over dit onderzoek
keep-address: Bewaar het adres van deze pagina voor het geval u zich later wilt terugtrekken.
screened-out-title: Bedankt voor uw interesse
screened-out-text: Dit onderzoek richt zich op een andere groep mensen.
full-title: Dit onderzoek zit vol
full-text: Bedankt voor uw interesse. Misschien komt er later een plaats vrij.
check-again: Opnieuw controleren
declined-title: U doet niet mee
declined-text: Dat is prima. U kunt deze pagina sluiten.
reconsider: Ik wil toch meedoen
withdraw-title: Wilt u zich terugtrekken uit dit onderzoek?
withdraw-text: Al uw antwoorden worden gewist en uit de resultaten verwijderd. Dit kan niet ongedaan worden gemaakt.
withdraw-series: Dit geldt ook voor de andere keren dat u meedeed, en u wordt niet meer uitgenodigd.
next-session: Volgende sessie starten
next-session-at: Uw volgende sessie opent op {time}. Bewaar het adres van deze pagina en kom er dan naar terug.
go-back: Nee, terug
withdrawn-title: U hebt zich teruggetrokken
withdrawn-text: Uw antwoorden zijn gewist.
failed-title: We konden uw suggesties niet voorbereiden
failed-text: Onze excuses. De fout ligt bij ons, en een eventuele vergoeding krijgt u gewoon.
reward-offer: "Vergoeding voor het afronden van het onderzoek: {reward}"
reward: Uw vergoeding
voucher: Uw tegoedbon
voucher-due: Uw tegoedbon verschijnt op deze pagina zodra er nieuwe zijn.
voucher-held: Uw tegoedbon verschijnt op deze pagina zodra de onderzoekers de inzendingen hebben gecontroleerd. Bewaar het adres.
voucher-elsewhere: De tegoedbon verschijnt op de eigen link van de deelnemer.
completion-code: Uw afrondingscode
finish: Afronden en teruggaan
give-back: Ga terug naar de site die u hierheen stuurde, en geef daar uw deelname terug of annuleer die. Daarvoor hebt u geen code nodig.
not-open-title: Dit onderzoek is nog niet begonnen
not-open-text: Kom terug na {time}.
closed-title: Dit onderzoek is gesloten
closed-text: Er worden geen antwoorden meer aangenomen.
expired-title: Deze link is ongeldig of verlopen
no-id-title: In deze link ontbreekt uw deelnemers-ID
open-again: Open het onderzoek opnieuw via uw uitnodiging.
elsewhere-title: U bent al begonnen
elsewhere-text: Ga verder in de browser waarin u bent begonnen.
crowded-title: Er doen te veel mensen mee vanuit uw netwerk
crowded-text: Probeer het over een uur opnieuw.
invitation-subject: "Uitnodiging: {title}"
invitation-text: Voor ons onderzoek ‘{title}’ horen we graag uw mening over een paar suggesties.
reminder-subject: "Herinnering: {title}"
reminder-text: U kunt nog meedoen aan ‘{title}’. Als u al bent begonnen, gaat u verder waar u was gebleven.
session-subject: 'Uw volgende sessie: {title}'
session-text: Bedankt voor uw deelname aan ‘{title}’. Uw volgende sessie staat klaar.
private-link: Deze link is alleen voor u, dus stuur hem alstublieft niet door.
mail-footer: "Geen uitnodigingen meer van ons ontvangen: {link}"
not-found-title: Pagina niet gevonden
not-found-text: Controleer of de link volledig is.
unsubscribe: Afmelden
unsubscribe-title: Geen uitnodigingen meer ontvangen?
unsubscribe-text: Geen enkel onderzoek op deze site zal u nog mailen.
unsubscribed-title: U bent afgemeld
comma: ', '
consent: We stellen u {items} voor en vragen wat u ervan vindt. Deelname is vrijwillig. Uw antwoorden worden onder een pseudoniem geanalyseerd. U kunt op elk moment stoppen en ze laten wissen.
consent-series: Als u vaker meedoet, worden uw antwoorden onder dat pseudoniem gekoppeld.
consent-user-id: Het team van dit onderzoek kan uw antwoorden ook aan uw gebruikers-id koppelen.
instructions: Er zijn geen goede of foute antwoorden. Kritiek is welkom en heeft nooit invloed op een vergoeding.
debrief: Dit onderzoek vergelijkt methoden om suggesties te doen. We hebben niet verteld welke methode welke lijst maakte, zodat alleen de suggesties zelf werden beoordeeld.
