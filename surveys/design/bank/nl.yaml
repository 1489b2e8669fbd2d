# Dutch, by the English text in bank.yaml. Model-written, and not validated.
# No word may have to agree with {item} or {items}: a study can name any noun.

"item\nitems":
  "item\nitems"
"film\nfilms":
  "film\nfilms"
"book\nbooks":
  "boek\nboeken"
"song\nsongs":
  "nummer\nnummers"
"product\nproducts":
  "product\nproducten"
"article\narticles":
  "artikel\nartikelen"
"video\nvideos":
  "video\nvideo's"
"game\ngames":
  "spel\nspellen"
Strongly disagree|Disagree|Neutral|Agree|Strongly agree:
  Helemaal oneens|Oneens|Neutraal|Eens|Helemaal eens
Strongly disagree|Disagree|Somewhat disagree|Neutral|Somewhat agree|Agree|Strongly agree:
  Helemaal oneens|Oneens|Beetje oneens|Neutraal|Beetje eens|Eens|Helemaal eens
Much more A|A bit more A|About the same|A bit more B|Much more B:
  Veel meer A|Iets meer A|Ongeveer gelijk|Iets meer B|Veel meer B
Much more A|More A|A bit more A|About the same|A bit more B|More B|Much more B:
  Veel meer A|Meer A|Iets meer A|Ongeveer gelijk|Iets meer B|Meer B|Veel meer B
Many of these {items} are new to me.:
  Veel van deze {items} zijn nieuw voor mij.
Which list has more {items} that are new to you?:
  Welke lijst heeft meer {items} die nieuw voor u zijn?
This list shows me {items} that I do not usually come across.:
  Deze lijst laat me {items} zien die ik normaal niet tegenkom.
Which list shows you more {items} that you do not usually come across?:
  Welke lijst laat u meer {items} zien die u normaal niet tegenkomt?
I could have named most of these {items} myself.:
  De meeste van deze {items} had ik zelf kunnen noemen.
Which list has more {items} that you could have named yourself?:
  Welke lijst heeft meer {items} die u zelf had kunnen noemen?
This list has something I would not have found myself and am glad to see.:
  In deze lijst staat iets wat ik zelf niet had gevonden en waar ik blij mee ben.
Which list has more that you would not have found yourself and are glad to see?:
  In welke lijst staat meer wat u zelf niet had gevonden en waar u blij mee bent?
Some of these {items} lie outside my usual taste and still appeal to me.:
  Sommige van deze {items} vallen buiten mijn gebruikelijke smaak en spreken me toch aan.
Which list has more {items} that lie outside your usual taste and still appeal to you?:
  Welke lijst heeft meer {items} die buiten uw gebruikelijke smaak vallen en u toch aanspreken?
Something here caught my interest in a way I did not see coming.:
  Iets hier wekte op een onverwachte manier mijn interesse.
Which list caught your interest more in ways you did not see coming?:
  Welke lijst wekte meer op een onverwachte manier uw interesse?
I would try unfamiliar {items} just because they are on this list.:
  Ik zou onbekende {items} proberen, alleen omdat ze op deze lijst staan.
From which list would you sooner try unfamiliar {items}?:
  Van welke lijst zou u eerder onbekende {items} proberen?
Whoever chose these {items} seems to have my interests at heart.:
  Wie deze {items} heeft gekozen, lijkt het beste met me voor te hebben.
Which list seems chosen more with your interests at heart?:
  Welke lijst lijkt meer in uw belang samengesteld?
I would want a second opinion before following this list.:
  Ik zou een tweede mening willen voordat ik deze lijst volg.
For which list would you more want a second opinion?:
  Bij welke lijst zou u eerder een tweede mening willen?
I would be happy to choose my next {item} from this list.:
  Ik zou mijn volgende {item} graag uit deze lijst kiezen.
From which list would you be happier to choose your next {item}?:
  Uit welke lijst zou u liever uw volgende {item} kiezen?
Looking through these {items} was worth my time.:
  Het was de moeite waard om deze {items} te bekijken.
Which list was more worth looking through?:
  Welke lijst was meer de moeite van het bekijken waard?
After seeing this list I would ask for a different one.:
  Na het zien van deze lijst zou ik om een andere vragen.
Which list would you sooner swap for a different one?:
  Welke lijst zou u eerder voor een andere ruilen?
I expect to enjoy most of these {items}.:
  Ik verwacht dat de meeste van deze {items} me zullen bevallen.
Which list has more {items} that you expect to enjoy?:
  Welke lijst heeft meer {items} die u waarschijnlijk zullen bevallen?
These are the kind of {items} I go for.:
  Dit is het soort {items} waar ik voor kies.
Which list is closer to the kind of {items} you go for?:
  Welke lijst ligt dichter bij het soort {items} waar u voor kiest?
I would skip many of these {items} without a second look.:
  Veel van deze {items} zou ik zonder verder te kijken overslaan.
Which list has more {items} that you would skip without a second look?:
  Welke lijst heeft meer {items} die u zonder verder te kijken zou overslaan?
I could find something here for quite different occasions.:
  Ik zou hier iets kunnen vinden voor heel verschillende gelegenheden.
Which list has something for more kinds of occasion?:
  Welke lijst heeft iets voor meer soorten gelegenheden?
These {items} come in many different styles.:
  Deze {items} hebben veel verschillende stijlen.
In which list do the {items} come in more styles?:
  In welke lijst hebben de {items} meer verschillende stijlen?
After the first few {items}, the rest felt like more of the same.:
  Na de eerste paar {items} voelde de rest als meer van hetzelfde.
Which list feels more like the same thing over and over?:
  Welke lijst voelt meer als steeds hetzelfde?
I can see what led to these {items} being suggested.:
  Ik zie waarom deze {items} zijn voorgesteld.
For which list is it easier to see what led to the suggestions?:
  Bij welke lijst is makkelijker te zien wat tot de suggesties heeft geleid?
I could explain to a friend how this list was put together.:
  Ik zou aan een vriend kunnen uitleggen hoe deze lijst is samengesteld.
Which list could you more easily explain to a friend?:
  Welke lijst zou u makkelijker aan een vriend kunnen uitleggen?
Some of these {items} left me wondering what they are doing here.:
  Bij sommige van deze {items} vroeg ik me af wat ze hier doen.
Which list leaves you wondering more what some {items} are doing there?:
  Bij welke lijst vraagt u zich meer af wat sommige {items} daar doen?
I would come back for more lists like this one.:
  Ik zou terugkomen voor meer lijsten zoals deze.
For more of which list would you sooner come back?:
  Voor meer van welke lijst zou u eerder terugkomen?
Next time I look for {items}, I would start from a list like this.:
  De volgende keer dat ik {items} zoek, zou ik met een lijst als deze beginnen.
Next time you look for {items}, which list would you rather start from?:
  Met welke lijst zou u liever beginnen als u de volgende keer {items} zoekt?
If an app showed me lists like this, I would switch them off.:
  Als een app me zulke lijsten liet zien, zou ik ze uitzetten.
Which list would you sooner switch off in an app?:
  Welke lijst zou u in een app eerder uitzetten?
This list looks as if it was made by someone who knows me.:
  Deze lijst lijkt gemaakt door iemand die mij kent.
Which list looks more as if it was made by someone who knows you?:
  Welke lijst lijkt meer gemaakt door iemand die u kent?
These {items} reflect what sets my taste apart.:
  Deze {items} weerspiegelen wat mijn smaak bijzonder maakt.
Which list better reflects what sets your taste apart?:
  Welke lijst weerspiegelt beter wat uw smaak bijzonder maakt?
Almost anyone could have been given this list.:
  Bijna iedereen had deze lijst kunnen krijgen.
Which list could more easily have been given to almost anyone?:
  Welke lijst had eerder bijna iedereen kunnen krijgen?
These {items} suit what I am interested in these days.:
  Deze {items} passen bij wat mij tegenwoordig interesseert.
Which list better suits what you are interested in these days?:
  Welke lijst past beter bij wat u tegenwoordig interesseert?
Now is a good moment for me to hear about these {items}.:
  Dit is voor mij een goed moment om over deze {items} te horen.
Which list comes at a better moment for you?:
  Welke lijst komt voor u op een beter moment?
This list would have been more use to me some time ago.:
  Aan deze lijst had ik een tijd geleden meer gehad.
Which list feels more out of date?:
  Welke lijst voelt meer achterhaald?
I can see my latest choices reflected in this list.:
  Ik zie mijn laatste keuzes terug in deze lijst.
Which list better reflects your latest choices?:
  Welke lijst weerspiegelt uw laatste keuzes beter?
If my interests changed, I would expect this list to follow quickly.:
  Als mijn interesses veranderen, verwacht ik dat deze lijst snel volgt.
Which list would you expect to follow your interests more quickly?:
  Van welke lijst verwacht u dat die uw interesses sneller volgt?
This list seems to ignore what I have told the system.:
  Deze lijst lijkt te negeren wat ik het systeem heb verteld.
Which list seems to ignore more of what you have told the system?:
  Welke lijst lijkt meer te negeren van wat u het systeem hebt verteld?
This list suggests that the system knows more about me than I would like.:
  Deze lijst wekt de indruk dat het systeem meer over mij weet dan me lief is.
Which list suggests more that the system knows too much about you?:
  Welke lijst wekt meer de indruk dat het systeem te veel over u weet?
These {items} make me uneasy about what is recorded about me.:
  Deze {items} geven me een ongemakkelijk gevoel over wat er over mij wordt vastgelegd.
Which list makes you more uneasy about what is recorded about you?:
  Welke lijst geeft u een ongemakkelijker gevoel over wat er over u wordt vastgelegd?
I would not mind other people seeing that this list was made for me.:
  Ik zou het niet erg vinden als anderen zagen dat deze lijst voor mij is gemaakt.
Which list would you be more relaxed about other people seeing?:
  Welke lijst zou u met een geruster hart aan anderen laten zien?
I am pleased that I settled on {chosen}.:
  Ik ben blij dat ik voor {chosen} heb gekozen.
You chose {chosen}. Which list did more to help you to a choice that pleases you?:
  U koos {chosen}. Welke lijst hielp u meer aan een keuze waar u blij mee bent?
I am looking forward to what I chose.:
  Ik kijk uit naar wat ik heb gekozen.
Which list offered a choice that you would look forward to more?:
  Welke lijst bood een keuze waar u meer naar zou uitkijken?
I suspect that I will regret my choice.:
  Ik vermoed dat ik spijt krijg van mijn keuze.
With only one list to choose from, which would leave you with more regret?:
  Als u maar uit één lijst kon kiezen, bij welke zou u dan meer spijt hebben?
It took effort to make up my mind among these {items}.:
  Het kostte moeite om tussen deze {items} te beslissen.
In which list did it take more effort to make up your mind?:
  Bij welke lijst kostte het meer moeite om te beslissen?
I kept going back and forth between these {items}.:
  Ik bleef twijfelen tussen deze {items}.
In which list did you go back and forth more between the {items}?:
  Bij welke lijst twijfelde u meer tussen de {items}?
I knew almost at once what my decision would be.:
  Ik wist bijna meteen wat mijn beslissing zou zijn.
In which list did you see sooner what you would take or leave?:
  Bij welke lijst zag u sneller wat u wel of niet zou nemen?
I know more about {items} than most people around me.:
  Ik weet meer over {items} dan de meeste mensen om me heen.
People come to me for advice on {items}.:
  Mensen komen bij mij voor advies over {items}.
I find it hard to tell good {items} from poor ones.:
  Ik vind het moeilijk om goede {items} van slechte te onderscheiden.
I knew this already.:
  Dit kende ik al.
I would like it.:
  Dit zou me bevallen.
I did not expect it.:
  Dit had ik niet verwacht.
This should not be recommended.:
  Dit zou niet aanbevolen moeten worden.
Which of these {items} would you try?:
  Welke van deze {items} zou u proberen?
This list appeals to me at first sight.:
  Deze lijst spreekt me op het eerste gezicht aan.
At first sight, which list appeals to you more?:
  Welke lijst spreekt u op het eerste gezicht meer aan?
To show that you are reading, choose “Disagree” here.:
  Kies hier ‘Oneens’ om te laten zien dat u meeleest.
If you could keep only one of these lists, which would it be?:
  Als u maar één van deze lijsten mocht houden, welke zou dat zijn?
Rank the lists, with 1 for the one you like best.:
  Zet de lijsten op volgorde, met 1 voor de lijst die u het best bevalt.
What do you think differed between the lists?:
  Waarin verschilden de lijsten volgens u?
