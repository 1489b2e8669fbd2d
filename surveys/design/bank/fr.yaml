# French, by the English text in bank.yaml. Model-written, and not validated.
# No word may have to agree with {item} or {items}: a study can name any noun.

"item\nitems":
  "contenu\ncontenus"
"film\nfilms":
  "film\nfilms"
"book\nbooks":
  "livre\nlivres"
"song\nsongs":
  "chanson\nchansons"
"product\nproducts":
  "produit\nproduits"
"article\narticles":
  "article\narticles"
"video\nvideos":
  "vidéo\nvidéos"
"game\ngames":
  "jeu\njeux"
Strongly disagree|Disagree|Neutral|Agree|Strongly agree:
  Pas du tout d’accord|Pas d’accord|Neutre|D’accord|Tout à fait d’accord
Strongly disagree|Disagree|Somewhat disagree|Neutral|Somewhat agree|Agree|Strongly agree:
  Pas du tout d’accord|Pas d’accord|Plutôt pas d’accord|Neutre|Plutôt d’accord|D’accord|Tout à fait d’accord
Much more A|A bit more A|About the same|A bit more B|Much more B:
  Nettement A|Un peu plus A|À peu près pareil|Un peu plus B|Nettement B
Much more A|More A|A bit more A|About the same|A bit more B|More B|Much more B:
  Nettement A|Plus A|Un peu plus A|À peu près pareil|Un peu plus B|Plus B|Nettement B
Many of these {items} are new to me.:
  Je découvre une bonne partie de ces {items}.
Which list has more {items} that are new to you?:
  Quelle liste contient le plus de suggestions nouvelles pour vous ?
This list shows me {items} that I do not usually come across.:
  Cette liste me montre des {items} que je ne rencontre pas d’habitude.
Which list shows you more {items} that you do not usually come across?:
  Quelle liste vous montre le plus souvent des {items} que vous ne rencontrez pas d’habitude ?
I could have named most of these {items} myself.:
  J’aurais pu citer moi-même la plupart de ces {items}.
Which list has more {items} that you could have named yourself?:
  Quelle liste contient le plus de suggestions que vous auriez pu citer vous-même ?
This list has something I would not have found myself and am glad to see.:
  Cette liste contient quelque chose que je n’aurais pas trouvé moi-même et qui me fait plaisir.
Which list has more that you would not have found yourself and are glad to see?:
  Quelle liste contient le plus de choses que vous n’auriez pas trouvées vous-même et qui vous font plaisir ?
Some of these {items} lie outside my usual taste and still appeal to me.:
  Il y a ici des {items} qui sortent de mes goûts habituels et m’attirent quand même.
Which list has more {items} that lie outside your usual taste and still appeal to you?:
  Quelle liste contient le plus de suggestions qui sortent de vos goûts habituels et vous attirent quand même ?
Something here caught my interest in a way I did not see coming.:
  Quelque chose ici a éveillé mon intérêt de façon inattendue.
Which list caught your interest more in ways you did not see coming?:
  Quelle liste a le plus éveillé votre intérêt de façon inattendue ?
I would try unfamiliar {items} just because they are on this list.:
  J’essaierais des {items} que je ne connais pas, juste pour leur présence dans cette liste.
From which list would you sooner try unfamiliar {items}?:
  Dans quelle liste essaieriez-vous le plus volontiers des {items} que vous ne connaissez pas ?
Whoever chose these {items} seems to have my interests at heart.:
  Le choix de ces {items} semble fait dans mon intérêt.
Which list seems chosen more with your interests at heart?:
  Quelle liste semble davantage composée dans votre intérêt ?
I would want a second opinion before following this list.:
  Je voudrais un deuxième avis avant de suivre cette liste.
For which list would you more want a second opinion?:
  Pour quelle liste voudriez-vous le plus un deuxième avis ?
I would be happy to choose my next {item} from this list.:
  La prochaine fois que je cherche des {items}, je choisirais volontiers dans cette liste.
From which list would you be happier to choose your next {item}?:
  Dans quelle liste choisiriez-vous le plus volontiers, la prochaine fois que vous cherchez des {items} ?
Looking through these {items} was worth my time.:
  Parcourir ces {items} en valait la peine.
Which list was more worth looking through?:
  Quelle liste valait le plus la peine d’être parcourue ?
After seeing this list I would ask for a different one.:
  Après avoir vu cette liste, j’en demanderais une autre.
Which list would you sooner swap for a different one?:
  Quelle liste échangeriez-vous le plus volontiers contre une autre ?
I expect to enjoy most of these {items}.:
  Je pense que la plupart de ces {items} me plairont.
Which list has more {items} that you expect to enjoy?:
  Quelle liste contient le plus de suggestions qui devraient vous plaire ?
These are the kind of {items} I go for.:
  Ces {items} sont du genre que je choisis d’habitude.
Which list is closer to the kind of {items} you go for?:
  Quelle liste est la plus proche des {items} que vous choisissez d’habitude ?
I would skip many of these {items} without a second look.:
  J’ignorerais beaucoup de ces {items} sans y regarder à deux fois.
Which list has more {items} that you would skip without a second look?:
  Quelle liste contient le plus de suggestions que vous ignoreriez sans y regarder à deux fois ?
I could find something here for quite different occasions.:
  Je pourrais trouver ici quelque chose pour des occasions très différentes.
Which list has something for more kinds of occasion?:
  Quelle liste convient aux occasions les plus variées ?
These {items} come in many different styles.:
  Ces {items} couvrent de nombreux styles différents.
In which list do the {items} come in more styles?:
  Quelle liste propose des {items} aux styles les plus variés ?
After the first few {items}, the rest felt like more of the same.:
  Après les premières suggestions, j’ai eu l’impression de voir toujours la même chose.
Which list feels more like the same thing over and over?:
  Quelle liste donne le plus l’impression de toujours répéter la même chose ?
I can see what led to these {items} being suggested.:
  Je vois ce qui a conduit à suggérer ces {items}.
For which list is it easier to see what led to the suggestions?:
  Pour quelle liste voit-on le mieux ce qui a conduit aux suggestions ?
I could explain to a friend how this list was put together.:
  Je pourrais expliquer à un proche comment cette liste a été composée.
Which list could you more easily explain to a friend?:
  Quelle liste pourriez-vous le plus facilement expliquer à un proche ?
Some of these {items} left me wondering what they are doing here.:
  Il y a des {items} dont je ne m’explique pas la présence ici.
Which list leaves you wondering more what some {items} are doing there?:
  Dans quelle liste vous demandez-vous le plus ce que font là certaines suggestions ?
I would come back for more lists like this one.:
  Je reviendrais pour d’autres listes comme celle-ci.
For more of which list would you sooner come back?:
  Pour quel genre de liste reviendriez-vous le plus volontiers ?
Next time I look for {items}, I would start from a list like this.:
  La prochaine fois que je cherche des {items}, je partirais d’une liste comme celle-ci.
Next time you look for {items}, which list would you rather start from?:
  La prochaine fois que vous cherchez des {items}, de quelle liste préféreriez-vous partir ?
If an app showed me lists like this, I would switch them off.:
  Si une application me montrait de telles listes, je les désactiverais.
Which list would you sooner switch off in an app?:
  Quelle liste désactiveriez-vous en premier dans une application ?
This list looks as if it was made by someone who knows me.:
  Cette liste semble faite par quelqu’un qui me connaît.
Which list looks more as if it was made by someone who knows you?:
  Quelle liste semble le plus faite par quelqu’un qui vous connaît ?
These {items} reflect what sets my taste apart.:
  Ces {items} reflètent ce que mes goûts ont de particulier.
Which list better reflects what sets your taste apart?:
  Quelle liste reflète le mieux ce que vos goûts ont de particulier ?
Almost anyone could have been given this list.:
  Cette liste aurait pu être proposée à presque n’importe qui.
Which list could more easily have been given to almost anyone?:
  Quelle liste aurait le plus facilement pu être proposée à presque n’importe qui ?
These {items} suit what I am interested in these days.:
  Ces {items} correspondent à ce qui m’intéresse en ce moment.
Which list better suits what you are interested in these days?:
  Quelle liste correspond le mieux à ce qui vous intéresse en ce moment ?
Now is a good moment for me to hear about these {items}.:
  C’est le bon moment pour me parler de ces {items}.
Which list comes at a better moment for you?:
  Quelle liste arrive au meilleur moment pour vous ?
This list would have been more use to me some time ago.:
  Cette liste m’aurait été plus utile il y a quelque temps.
Which list feels more out of date?:
  Quelle liste semble la plus dépassée ?
I can see my latest choices reflected in this list.:
  Je retrouve mes derniers choix dans cette liste.
Which list better reflects your latest choices?:
  Quelle liste reflète le mieux vos derniers choix ?
If my interests changed, I would expect this list to follow quickly.:
  Si mes centres d’intérêt changeaient, je pense que cette liste s’adapterait vite.
Which list would you expect to follow your interests more quickly?:
  Selon vous, quelle liste s’adapterait le plus vite à vos centres d’intérêt ?
This list seems to ignore what I have told the system.:
  Cette liste semble ignorer ce que j’ai indiqué au système.
Which list seems to ignore more of what you have told the system?:
  Quelle liste semble le plus ignorer ce que vous avez indiqué au système ?
This list suggests that the system knows more about me than I would like.:
  Cette liste laisse penser que le système en sait plus sur moi que je ne le voudrais.
Which list suggests more that the system knows too much about you?:
  Quelle liste laisse le plus penser que le système en sait trop sur vous ?
These {items} make me uneasy about what is recorded about me.:
  Ces {items} me mettent mal à l’aise quant à ce qui est enregistré sur moi.
Which list makes you more uneasy about what is recorded about you?:
  Quelle liste vous met le plus mal à l’aise quant à ce qui est enregistré sur vous ?
I would not mind other people seeing that this list was made for me.:
  Cela ne me gênerait pas que d’autres voient que cette liste a été faite pour moi.
Which list would you be more relaxed about other people seeing?:
  Quelle liste laisseriez-vous voir à d’autres avec le plus de sérénité ?
I am pleased that I settled on {chosen}.:
  Je me réjouis d’avoir choisi {chosen}.
You chose {chosen}. Which list did more to help you to a choice that pleases you?:
  Vous avez choisi {chosen}. Quelle liste a le plus contribué à un choix qui vous plaît ?
I am looking forward to what I chose.:
  J’ai hâte de profiter de ce que j’ai choisi.
Which list offered a choice that you would look forward to more?:
  Quelle liste offrait un choix dont vous auriez le plus hâte de profiter ?
I suspect that I will regret my choice.:
  Je crains de regretter mon choix.
With only one list to choose from, which would leave you with more regret?:
  Si vous ne pouviez choisir que dans une liste, laquelle vous laisserait le plus de regrets ?
It took effort to make up my mind among these {items}.:
  Il m’a fallu un effort pour me décider parmi ces {items}.
In which list did it take more effort to make up your mind?:
  Dans quelle liste vous a-t-il fallu le plus d’effort pour vous décider ?
I kept going back and forth between these {items}.:
  Je n’ai pas cessé d’hésiter entre ces {items}.
In which list did you go back and forth more between the {items}?:
  Dans quelle liste avez-vous le plus hésité entre les {items} ?
I knew almost at once what my decision would be.:
  J’ai su presque tout de suite quelle serait ma décision.
In which list did you see sooner what you would take or leave?:
  Dans quelle liste avez-vous vu le plus vite ce que vous prendriez ou laisseriez ?
I know more about {items} than most people around me.:
  J’en sais plus sur les {items} que la plupart des gens de mon entourage.
People come to me for advice on {items}.:
  On vient me demander conseil sur les {items}.
I find it hard to tell good {items} from poor ones.:
  J’ai du mal à juger la qualité des {items}.
I knew this already.:
  Je connaissais déjà.
I would like it.:
  Cela me plairait.
I did not expect it.:
  Je ne m’y attendais pas.
This should not be recommended.:
  Cela ne devrait pas être recommandé.
Which of these {items} would you try?:
  Parmi ces {items}, qu’essaieriez-vous ?
This list appeals to me at first sight.:
  Cette liste m’attire au premier coup d’œil.
At first sight, which list appeals to you more?:
  Au premier coup d’œil, quelle liste vous attire le plus ?
To show that you are reading, choose “Disagree” here.:
  Pour montrer que vous lisez, choisissez ici « Pas d’accord ».
If you could keep only one of these lists, which would it be?:
  Si vous ne pouviez garder qu’une de ces listes, laquelle serait-ce ?
Rank the lists, with 1 for the one you like best.:
  Classez les listes, en donnant 1 à celle que vous préférez.
What do you think differed between the lists?:
  Selon vous, qu’est-ce qui différait entre les listes ?
