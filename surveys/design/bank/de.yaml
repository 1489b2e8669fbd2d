# German, by the English text in bank.yaml. Model-written, and not validated.
# No word may have to agree with {item} or {items}: a study can name any noun.

"item\nitems":
  "Inhalt\nInhalte"
"film\nfilms":
  "Film\nFilme"
"book\nbooks":
  "Buch\nBücher"
"song\nsongs":
  "Song\nSongs"
"product\nproducts":
  "Produkt\nProdukte"
"article\narticles":
  "Artikel\nArtikel"
"video\nvideos":
  "Video\nVideos"
"game\ngames":
  "Spiel\nSpiele"
Strongly disagree|Disagree|Neutral|Agree|Strongly agree:
  Stimme gar nicht zu|Stimme nicht zu|Neutral|Stimme zu|Stimme voll zu
Strongly disagree|Disagree|Somewhat disagree|Neutral|Somewhat agree|Agree|Strongly agree:
  Stimme gar nicht zu|Stimme nicht zu|Stimme eher nicht zu|Neutral|Stimme eher zu|Stimme zu|Stimme voll zu
Much more A|A bit more A|About the same|A bit more B|Much more B:
  Deutlich A|Etwas eher A|Etwa gleich|Etwas eher B|Deutlich B
Much more A|More A|A bit more A|About the same|A bit more B|More B|Much more B:
  Deutlich A|Eher A|Etwas eher A|Etwa gleich|Etwas eher B|Eher B|Deutlich B
Many of these {items} are new to me.:
  Viele dieser {items} sind neu für mich.
Which list has more {items} that are new to you?:
  Welche Liste enthält mehr {items}, die neu für Sie sind?
This list shows me {items} that I do not usually come across.:
  Diese Liste zeigt mir {items}, auf die ich sonst nicht stoße.
Which list shows you more {items} that you do not usually come across?:
  Welche Liste zeigt Ihnen mehr {items}, auf die Sie sonst nicht stoßen?
I could have named most of these {items} myself.:
  Die meisten dieser {items} hätte ich selbst nennen können.
Which list has more {items} that you could have named yourself?:
  Welche Liste enthält mehr {items}, die Sie selbst hätten nennen können?
This list has something I would not have found myself and am glad to see.:
  Diese Liste enthält etwas, das ich selbst nicht gefunden hätte und über das ich mich freue.
Which list has more that you would not have found yourself and are glad to see?:
  Welche Liste enthält mehr, das Sie selbst nicht gefunden hätten und über das Sie sich freuen?
Some of these {items} lie outside my usual taste and still appeal to me.:
  Einige dieser {items} liegen außerhalb meines üblichen Geschmacks und sprechen mich trotzdem an.
Which list has more {items} that lie outside your usual taste and still appeal to you?:
  Welche Liste enthält mehr {items}, die außerhalb Ihres üblichen Geschmacks liegen und Sie trotzdem ansprechen?
Something here caught my interest in a way I did not see coming.:
  Etwas hier hat auf unerwartete Weise mein Interesse geweckt.
Which list caught your interest more in ways you did not see coming?:
  Welche Liste hat Ihr Interesse eher auf unerwartete Weise geweckt?
I would try unfamiliar {items} just because they are on this list.:
  Ich würde unbekannte {items} ausprobieren, nur weil sie auf dieser Liste stehen.
From which list would you sooner try unfamiliar {items}?:
  Aus welcher Liste würden Sie eher unbekannte {items} ausprobieren?
Whoever chose these {items} seems to have my interests at heart.:
  Wer diese {items} ausgewählt hat, scheint in meinem Interesse zu handeln.
Which list seems chosen more with your interests at heart?:
  Welche Liste scheint eher in Ihrem Interesse ausgewählt zu sein?
I would want a second opinion before following this list.:
  Ich würde eine zweite Meinung einholen wollen, bevor ich dieser Liste folge.
For which list would you more want a second opinion?:
  Bei welcher Liste würden Sie eher eine zweite Meinung einholen wollen?
I would be happy to choose my next {item} from this list.:
  Wenn ich das nächste Mal {items} suche, würde ich gern aus dieser Liste wählen.
From which list would you be happier to choose your next {item}?:
  Aus welcher Liste würden Sie lieber wählen, wenn Sie das nächste Mal {items} suchen?
Looking through these {items} was worth my time.:
  Es hat sich gelohnt, diese {items} durchzusehen.
Which list was more worth looking through?:
  Bei welcher Liste hat sich das Durchsehen mehr gelohnt?
After seeing this list I would ask for a different one.:
  Nachdem ich diese Liste gesehen habe, würde ich um eine andere bitten.
Which list would you sooner swap for a different one?:
  Welche Liste würden Sie eher gegen eine andere tauschen?
I expect to enjoy most of these {items}.:
  Die meisten dieser {items} werden mir vermutlich gefallen.
Which list has more {items} that you expect to enjoy?:
  Welche Liste enthält mehr {items}, die Ihnen vermutlich gefallen werden?
These are the kind of {items} I go for.:
  Genau solche {items} suche ich mir aus.
Which list is closer to the kind of {items} you go for?:
  Welche Liste enthält eher solche {items}, wie Sie sie sich aussuchen?
I would skip many of these {items} without a second look.:
  Viele dieser {items} würde ich ohne zweiten Blick überspringen.
Which list has more {items} that you would skip without a second look?:
  Welche Liste enthält mehr {items}, die Sie ohne zweiten Blick überspringen würden?
I could find something here for quite different occasions.:
  Ich könnte hier etwas für ganz verschiedene Anlässe finden.
Which list has something for more kinds of occasion?:
  Welche Liste bietet etwas für mehr verschiedene Anlässe?
These {items} come in many different styles.:
  Diese {items} decken viele verschiedene Stile ab.
In which list do the {items} come in more styles?:
  In welcher Liste decken die {items} mehr Stile ab?
After the first few {items}, the rest felt like more of the same.:
  Nach den ersten paar Vorschlägen wirkte der Rest wie mehr vom Gleichen.
Which list feels more like the same thing over and over?:
  Welche Liste wirkt eher wie immer wieder dasselbe?
I can see what led to these {items} being suggested.:
  Ich erkenne, warum diese {items} vorgeschlagen wurden.
For which list is it easier to see what led to the suggestions?:
  Bei welcher Liste ist leichter zu erkennen, wie es zu den Vorschlägen kam?
I could explain to a friend how this list was put together.:
  Ich könnte Freunden erklären, wie diese Liste zustande kam.
Which list could you more easily explain to a friend?:
  Welche Liste könnten Sie Freunden leichter erklären?
Some of these {items} left me wondering what they are doing here.:
  Bei einigen dieser {items} habe ich mich gefragt, was sie hier zu suchen haben.
Which list leaves you wondering more what some {items} are doing there?:
  Bei welcher Liste fragen Sie sich eher, was manche {items} dort zu suchen haben?
I would come back for more lists like this one.:
  Für weitere Listen wie diese würde ich wiederkommen.
For more of which list would you sooner come back?:
  Für mehr von welcher Liste würden Sie eher wiederkommen?
Next time I look for {items}, I would start from a list like this.:
  Wenn ich das nächste Mal {items} suche, würde ich mit einer Liste wie dieser anfangen.
Next time you look for {items}, which list would you rather start from?:
  Mit welcher Liste würden Sie lieber anfangen, wenn Sie das nächste Mal {items} suchen?
If an app showed me lists like this, I would switch them off.:
  Wenn eine App mir solche Listen zeigen würde, würde ich sie abschalten.
Which list would you sooner switch off in an app?:
  Welche Liste würden Sie in einer App eher abschalten?
This list looks as if it was made by someone who knows me.:
  Diese Liste wirkt, als hätte sie jemand erstellt, der mich kennt.
Which list looks more as if it was made by someone who knows you?:
  Welche Liste wirkt eher, als hätte sie jemand erstellt, der Sie kennt?
These {items} reflect what sets my taste apart.:
  Diese {items} spiegeln wider, was meinen Geschmack besonders macht.
Which list better reflects what sets your taste apart?:
  Welche Liste spiegelt besser wider, was Ihren Geschmack besonders macht?
Almost anyone could have been given this list.:
  Diese Liste hätte fast jeder bekommen können.
Which list could more easily have been given to almost anyone?:
  Welche Liste hätte eher fast jeder bekommen können?
These {items} suit what I am interested in these days.:
  Diese {items} passen zu dem, was mich zurzeit interessiert.
Which list better suits what you are interested in these days?:
  Welche Liste passt besser zu dem, was Sie zurzeit interessiert?
Now is a good moment for me to hear about these {items}.:
  Jetzt ist für mich ein guter Zeitpunkt, auf diese {items} hingewiesen zu werden.
Which list comes at a better moment for you?:
  Welche Liste kommt für Sie zu einem besseren Zeitpunkt?
This list would have been more use to me some time ago.:
  Diese Liste hätte mir vor einiger Zeit mehr genützt.
Which list feels more out of date?:
  Welche Liste wirkt eher veraltet?
I can see my latest choices reflected in this list.:
  Ich erkenne in dieser Liste wieder, was ich zuletzt gewählt habe.
Which list better reflects your latest choices?:
  Welche Liste spiegelt besser wider, was Sie zuletzt gewählt haben?
If my interests changed, I would expect this list to follow quickly.:
  Wenn sich meine Interessen ändern, würde diese Liste wohl schnell folgen.
Which list would you expect to follow your interests more quickly?:
  Welche Liste würde Ihren Interessen wohl schneller folgen?
This list seems to ignore what I have told the system.:
  Diese Liste scheint zu ignorieren, was ich dem System mitgeteilt habe.
Which list seems to ignore more of what you have told the system?:
  Welche Liste scheint mehr von dem zu ignorieren, was Sie dem System mitgeteilt haben?
This list suggests that the system knows more about me than I would like.:
  Diese Liste lässt vermuten, dass das System mehr über mich weiß, als mir lieb ist.
Which list suggests more that the system knows too much about you?:
  Welche Liste lässt eher vermuten, dass das System zu viel über Sie weiß?
These {items} make me uneasy about what is recorded about me.:
  Diese {items} bereiten mir Unbehagen darüber, was über mich gespeichert wird.
Which list makes you more uneasy about what is recorded about you?:
  Welche Liste bereitet Ihnen mehr Unbehagen darüber, was über Sie gespeichert wird?
I would not mind other people seeing that this list was made for me.:
  Es würde mich nicht stören, wenn andere sähen, dass diese Liste für mich erstellt wurde.
Which list would you be more relaxed about other people seeing?:
  Bei welcher Liste wären Sie gelassener, wenn andere sie sähen?
I am pleased that I settled on {chosen}.:
  Ich bin froh, dass ich mich für {chosen} entschieden habe.
You chose {chosen}. Which list did more to help you to a choice that pleases you?:
  Sie haben {chosen} gewählt. Welche Liste hat Ihnen mehr zu einer Wahl verholfen, mit der Sie zufrieden sind?
I am looking forward to what I chose.:
  Ich freue mich auf das, was ich gewählt habe.
Which list offered a choice that you would look forward to more?:
  Welche Liste bot etwas, auf das Sie sich mehr freuen würden?
I suspect that I will regret my choice.:
  Ich vermute, dass ich meine Wahl bereuen werde.
With only one list to choose from, which would leave you with more regret?:
  "Wenn Sie nur aus einer Liste wählen könnten: Bei welcher würden Sie Ihre Wahl eher bereuen?"
It took effort to make up my mind among these {items}.:
  Es war mühsam, mich für etwas aus dieser Liste zu entscheiden.
In which list did it take more effort to make up your mind?:
  Bei welcher Liste war es mühsamer, sich zu entscheiden?
I kept going back and forth between these {items}.:
  Ich habe zwischen diesen Vorschlägen immer wieder geschwankt.
In which list did you go back and forth more between the {items}?:
  Bei welcher Liste haben Sie mehr zwischen den Vorschlägen geschwankt?
I knew almost at once what my decision would be.:
  Ich wusste fast sofort, wie ich mich entscheiden würde.
In which list did you see sooner what you would take or leave?:
  Bei welcher Liste wussten Sie schneller, was Sie nehmen würden und was nicht?
I know more about {items} than most people around me.:
  Ich weiß mehr über {items} als die meisten Menschen in meinem Umfeld.
People come to me for advice on {items}.:
  Andere fragen mich um Rat, wenn es um {items} geht.
I find it hard to tell good {items} from poor ones.:
  Es fällt mir schwer, gute {items} von schlechten zu unterscheiden.
I knew this already.:
  Das kannte ich schon.
I would like it.:
  Das würde mir gefallen.
I did not expect it.:
  Das habe ich nicht erwartet.
This should not be recommended.:
  Das sollte nicht empfohlen werden.
Which of these {items} would you try?:
  Welche dieser {items} würden Sie ausprobieren?
This list appeals to me at first sight.:
  Diese Liste spricht mich auf den ersten Blick an.
At first sight, which list appeals to you more?:
  Welche Liste spricht Sie auf den ersten Blick mehr an?
To show that you are reading, choose “Disagree” here.:
  Um zu zeigen, dass Sie mitlesen, wählen Sie hier „Stimme nicht zu“.
If you could keep only one of these lists, which would it be?:
  Wenn Sie nur eine dieser Listen behalten könnten, welche wäre es?
Rank the lists, with 1 for the one you like best.:
  "Ordnen Sie die Listen: 1 für die, die Ihnen am besten gefällt."
What do you think differed between the lists?:
  Worin haben sich die Listen Ihrer Meinung nach unterschieden?
