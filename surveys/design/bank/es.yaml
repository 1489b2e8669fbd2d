# Spanish, by the English text in bank.yaml. Model-written, and not validated.
# No word may have to agree with {item} or {items}: a study can name any noun.

"item\nitems":
  "elemento\nelementos"
"film\nfilms":
  "película\npelículas"
"book\nbooks":
  "libro\nlibros"
"song\nsongs":
  "canción\ncanciones"
"product\nproducts":
  "producto\nproductos"
"article\narticles":
  "artículo\nartículos"
"video\nvideos":
  "vídeo\nvídeos"
"game\ngames":
  "juego\njuegos"
Strongly disagree|Disagree|Neutral|Agree|Strongly agree:
  Muy en desacuerdo|En desacuerdo|Neutral|De acuerdo|Muy de acuerdo
Strongly disagree|Disagree|Somewhat disagree|Neutral|Somewhat agree|Agree|Strongly agree:
  Muy en desacuerdo|En desacuerdo|Algo en desacuerdo|Neutral|Algo de acuerdo|De acuerdo|Muy de acuerdo
Much more A|A bit more A|About the same|A bit more B|Much more B:
  Mucho más A|Algo más A|Casi igual|Algo más B|Mucho más B
Much more A|More A|A bit more A|About the same|A bit more B|More B|Much more B:
  Mucho más A|Más A|Algo más A|Casi igual|Algo más B|Más B|Mucho más B
Many of these {items} are new to me.:
  Esta lista tiene una buena cantidad de {items} que no conocía.
Which list has more {items} that are new to you?:
  ¿Qué lista tiene más {items} que no conocía?
This list shows me {items} that I do not usually come across.:
  Esta lista me muestra {items} que no suelo encontrar.
Which list shows you more {items} that you do not usually come across?:
  ¿Qué lista le muestra más {items} que no suele encontrar?
I could have named most of these {items} myself.:
  La mayoría de estas sugerencias podría haberlas nombrado yo.
Which list has more {items} that you could have named yourself?:
  ¿Qué lista tiene más {items} que podría haber nombrado usted?
This list has something I would not have found myself and am glad to see.:
  Esta lista tiene algo que no habría encontrado por mi cuenta y que me alegra ver.
Which list has more that you would not have found yourself and are glad to see?:
  ¿Qué lista tiene más cosas que no habría encontrado por su cuenta y que le alegra ver?
Some of these {items} lie outside my usual taste and still appeal to me.:
  Aquí hay {items} que se salen de mis gustos habituales y aun así me atraen.
Which list has more {items} that lie outside your usual taste and still appeal to you?:
  ¿Qué lista tiene más {items} que se salen de sus gustos habituales y aun así le atraen?
Something here caught my interest in a way I did not see coming.:
  Algo de aquí despertó mi interés de una forma que no esperaba.
Which list caught your interest more in ways you did not see coming?:
  ¿Qué lista despertó más su interés de formas que no esperaba?
I would try unfamiliar {items} just because they are on this list.:
  Probaría {items} que no conozco solo porque están en esta lista.
From which list would you sooner try unfamiliar {items}?:
  ¿De qué lista probaría antes {items} que no conoce?
Whoever chose these {items} seems to have my interests at heart.:
  Quien eligió estas sugerencias parece velar por mis intereses.
Which list seems chosen more with your interests at heart?:
  ¿Qué lista parece elegida velando más por sus intereses?
I would want a second opinion before following this list.:
  Querría una segunda opinión antes de seguir esta lista.
For which list would you more want a second opinion?:
  ¿Con qué lista querría más una segunda opinión?
I would be happy to choose my next {item} from this list.:
  La próxima vez que busque {items}, elegiría con gusto de esta lista.
From which list would you be happier to choose your next {item}?:
  ¿De qué lista elegiría con más gusto la próxima vez que busque {items}?
Looking through these {items} was worth my time.:
  Mereció la pena dedicar tiempo a mirar estas sugerencias.
Which list was more worth looking through?:
  ¿Qué lista mereció más la pena mirar?
After seeing this list I would ask for a different one.:
  Después de ver esta lista, pediría otra distinta.
Which list would you sooner swap for a different one?:
  ¿Qué lista cambiaría antes por otra?
I expect to enjoy most of these {items}.:
  Creo que me gustará la mayoría de estas sugerencias.
Which list has more {items} that you expect to enjoy?:
  ¿Qué lista tiene más {items} que cree que le gustarán?
These are the kind of {items} I go for.:
  Este es el tipo de {items} que suelo elegir.
Which list is closer to the kind of {items} you go for?:
  ¿Qué lista se acerca más al tipo de {items} que suele elegir?
I would skip many of these {items} without a second look.:
  Me saltaría muchas de estas sugerencias sin pensarlo dos veces.
Which list has more {items} that you would skip without a second look?:
  ¿Qué lista tiene más {items} que se saltaría sin pensarlo dos veces?
I could find something here for quite different occasions.:
  Aquí podría encontrar algo para ocasiones muy distintas.
Which list has something for more kinds of occasion?:
  ¿Qué lista tiene algo para más tipos de ocasión?
These {items} come in many different styles.:
  Aquí hay {items} de muchos estilos distintos.
In which list do the {items} come in more styles?:
  ¿En qué lista hay {items} de más estilos?
After the first few {items}, the rest felt like more of the same.:
  Tras las primeras sugerencias, el resto parecía más de lo mismo.
Which list feels more like the same thing over and over?:
  ¿Qué lista da más la sensación de repetir siempre lo mismo?
I can see what led to these {items} being suggested.:
  Puedo ver qué llevó a hacer estas sugerencias.
For which list is it easier to see what led to the suggestions?:
  ¿En qué lista es más fácil ver qué llevó a las sugerencias?
I could explain to a friend how this list was put together.:
  Podría explicarle a un amigo cómo se elaboró esta lista.
Which list could you more easily explain to a friend?:
  ¿Qué lista podría explicarle más fácilmente a un amigo?
Some of these {items} left me wondering what they are doing here.:
  Hay {items} que me hicieron preguntarme qué hacen aquí.
Which list leaves you wondering more what some {items} are doing there?:
  ¿En qué lista se pregunta más qué hacen ahí algunas sugerencias?
I would come back for more lists like this one.:
  Volvería para ver más listas como esta.
For more of which list would you sooner come back?:
  ¿De cuál de las listas volvería antes a ver más?
Next time I look for {items}, I would start from a list like this.:
  La próxima vez que busque {items}, empezaría por una lista como esta.
Next time you look for {items}, which list would you rather start from?:
  La próxima vez que busque {items}, ¿con qué lista preferiría empezar?
If an app showed me lists like this, I would switch them off.:
  Si una aplicación me mostrara listas como esta, las desactivaría.
Which list would you sooner switch off in an app?:
  ¿Qué lista desactivaría antes en una aplicación?
This list looks as if it was made by someone who knows me.:
  Esta lista parece hecha por alguien que me conoce.
Which list looks more as if it was made by someone who knows you?:
  ¿Qué lista parece más hecha por alguien que le conoce?
These {items} reflect what sets my taste apart.:
  Estas sugerencias reflejan lo que distingue mis gustos.
Which list better reflects what sets your taste apart?:
  ¿Qué lista refleja mejor lo que distingue sus gustos?
Almost anyone could have been given this list.:
  Esta lista se la podrían haber dado a casi cualquiera.
Which list could more easily have been given to almost anyone?:
  ¿Qué lista se le podría haber dado más fácilmente a casi cualquiera?
These {items} suit what I am interested in these days.:
  Estas sugerencias encajan con lo que me interesa últimamente.
Which list better suits what you are interested in these days?:
  ¿Qué lista encaja mejor con lo que le interesa últimamente?
Now is a good moment for me to hear about these {items}.:
  Ahora es un buen momento para que me hagan estas sugerencias.
Which list comes at a better moment for you?:
  ¿Qué lista le llega en mejor momento?
This list would have been more use to me some time ago.:
  Esta lista me habría sido más útil hace un tiempo.
Which list feels more out of date?:
  ¿Qué lista parece más desfasada?
I can see my latest choices reflected in this list.:
  Veo mis últimas elecciones reflejadas en esta lista.
Which list better reflects your latest choices?:
  ¿Qué lista refleja mejor sus últimas elecciones?
If my interests changed, I would expect this list to follow quickly.:
  Si mis intereses cambiaran, creo que esta lista se adaptaría enseguida.
Which list would you expect to follow your interests more quickly?:
  ¿Qué lista cree que se adaptaría más rápido a sus intereses?
This list seems to ignore what I have told the system.:
  Esta lista parece ignorar lo que le he dicho al sistema.
Which list seems to ignore more of what you have told the system?:
  ¿Qué lista parece ignorar más lo que le ha dicho al sistema?
This list suggests that the system knows more about me than I would like.:
  Esta lista da a entender que el sistema sabe de mí más de lo que me gustaría.
Which list suggests more that the system knows too much about you?:
  ¿Qué lista da más a entender que el sistema sabe demasiado de usted?
These {items} make me uneasy about what is recorded about me.:
  Estas sugerencias hacen que me inquiete lo que se registra sobre mí.
Which list makes you more uneasy about what is recorded about you?:
  ¿Qué lista hace que le inquiete más lo que se registra sobre usted?
I would not mind other people seeing that this list was made for me.:
  No me importaría que otras personas vieran que esta lista se hizo para mí.
Which list would you be more relaxed about other people seeing?:
  ¿Qué lista dejaría ver a otras personas con más tranquilidad?
I am pleased that I settled on {chosen}.:
  Me alegro de haberme decidido por {chosen}.
You chose {chosen}. Which list did more to help you to a choice that pleases you?:
  Ha elegido {chosen}. ¿Qué lista le ayudó más a hacer una elección que le agrada?
I am looking forward to what I chose.:
  Tengo ganas de disfrutar de lo que elegí.
Which list offered a choice that you would look forward to more?:
  ¿Qué lista ofrecía una opción que tendría más ganas de disfrutar?
I suspect that I will regret my choice.:
  Sospecho que me arrepentiré de mi elección.
With only one list to choose from, which would leave you with more regret?:
  Si solo pudiera elegir de una lista, ¿con cuál se arrepentiría más?
It took effort to make up my mind among these {items}.:
  Me costó esfuerzo decidirme entre estas sugerencias.
In which list did it take more effort to make up your mind?:
  ¿En qué lista le costó más esfuerzo decidirse?
I kept going back and forth between these {items}.:
  Dudé una y otra vez entre estas sugerencias.
In which list did you go back and forth more between the {items}?:
  ¿En qué lista dudó más entre las sugerencias?
I knew almost at once what my decision would be.:
  Supe casi de inmediato cuál sería mi decisión.
In which list did you see sooner what you would take or leave?:
  ¿En qué lista vio antes qué elegiría y qué no?
I know more about {items} than most people around me.:
  Sé más de {items} que la mayoría de la gente de mi entorno.
People come to me for advice on {items}.:
  La gente me pide consejo sobre {items}.
I find it hard to tell good {items} from poor ones.:
  En cuestión de {items}, me cuesta distinguir lo bueno de lo malo.
I knew this already.:
  Ya conocía esto.
I would like it.:
  Me gustaría.
I did not expect it.:
  No me lo esperaba.
This should not be recommended.:
  Esto no debería recomendarse.
Which of these {items} would you try?:
  ¿Qué {items} de esta lista probaría?
This list appeals to me at first sight.:
  Esta lista me atrae a primera vista.
At first sight, which list appeals to you more?:
  A primera vista, ¿qué lista le atrae más?
To show that you are reading, choose “Disagree” here.:
  Para mostrar que está leyendo, elija aquí «En desacuerdo».
If you could keep only one of these lists, which would it be?:
  Si solo pudiera quedarse con una de estas listas, ¿cuál sería?
Rank the lists, with 1 for the one you like best.:
  Ordene las listas, con un 1 para la que más le guste.
What do you think differed between the lists?:
  ¿En qué cree que se diferenciaban las listas?
