# Portuguese, by the English text in bank.yaml. Model-written, and not validated.
# No word may have to agree with {item} or {items}: a study can name any noun.

"item\nitems":
  "item\nitens"
"film\nfilms":
  "filme\nfilmes"
"book\nbooks":
  "livro\nlivros"
"song\nsongs":
  "música\nmúsicas"
"product\nproducts":
  "produto\nprodutos"
"article\narticles":
  "artigo\nartigos"
"video\nvideos":
  "vídeo\nvídeos"
"game\ngames":
  "jogo\njogos"
Strongly disagree|Disagree|Neutral|Agree|Strongly agree:
  Discordo totalmente|Discordo|Neutro|Concordo|Concordo totalmente
Strongly disagree|Disagree|Somewhat disagree|Neutral|Somewhat agree|Agree|Strongly agree:
  Discordo totalmente|Discordo|Discordo em parte|Neutro|Concordo em parte|Concordo|Concordo totalmente
Much more A|A bit more A|About the same|A bit more B|Much more B:
  Muito mais A|Um pouco mais A|Quase igual|Um pouco mais B|Muito mais B
Much more A|More A|A bit more A|About the same|A bit more B|More B|Much more B:
  Muito mais A|Mais A|Um pouco mais A|Quase igual|Um pouco mais B|Mais B|Muito mais B
Many of these {items} are new to me.:
  Esta lista tem uma boa quantidade de {items} que eu não conhecia.
Which list has more {items} that are new to you?:
  Qual lista tem mais {items} que você não conhecia?
This list shows me {items} that I do not usually come across.:
  Esta lista me mostra {items} que não costumo encontrar.
Which list shows you more {items} that you do not usually come across?:
  Qual lista mostra mais {items} que você não costuma encontrar?
I could have named most of these {items} myself.:
  Eu poderia ter citado a maioria destas sugestões por conta própria.
Which list has more {items} that you could have named yourself?:
  Qual lista tem mais {items} que você poderia ter citado por conta própria?
This list has something I would not have found myself and am glad to see.:
  Esta lista tem algo que eu não teria encontrado por conta própria e que gostei de ver.
Which list has more that you would not have found yourself and are glad to see?:
  Qual lista tem mais coisas que você não teria encontrado por conta própria e que gostou de ver?
Some of these {items} lie outside my usual taste and still appeal to me.:
  Aqui há {items} que fogem do meu gosto habitual e ainda assim me atraem.
Which list has more {items} that lie outside your usual taste and still appeal to you?:
  Qual lista tem mais {items} que fogem do seu gosto habitual e ainda assim atraem você?
Something here caught my interest in a way I did not see coming.:
  Algo aqui despertou meu interesse de um jeito que eu não esperava.
Which list caught your interest more in ways you did not see coming?:
  Qual lista despertou mais seu interesse de um jeito que você não esperava?
I would try unfamiliar {items} just because they are on this list.:
  Eu experimentaria {items} que não conheço só por estarem nesta lista.
From which list would you sooner try unfamiliar {items}?:
  De qual lista você preferiria experimentar {items} que não conhece?
Whoever chose these {items} seems to have my interests at heart.:
  Quem escolheu estas sugestões parece querer o melhor para mim.
Which list seems chosen more with your interests at heart?:
  Qual lista parece ter sido escolhida pensando mais no melhor para você?
I would want a second opinion before following this list.:
  Eu gostaria de uma segunda opinião antes de seguir esta lista.
For which list would you more want a second opinion?:
  Para qual lista você sentiria mais falta de uma segunda opinião?
I would be happy to choose my next {item} from this list.:
  Na próxima vez que procurar {items}, eu escolheria com prazer desta lista.
From which list would you be happier to choose your next {item}?:
  De qual lista você escolheria com mais prazer na próxima vez que procurar {items}?
Looking through these {items} was worth my time.:
  Valeu a pena dedicar tempo a olhar estas sugestões.
Which list was more worth looking through?:
  Qual lista valeu mais a pena olhar?
After seeing this list I would ask for a different one.:
  Depois de ver esta lista, eu pediria outra.
Which list would you sooner swap for a different one?:
  Qual lista você trocaria primeiro por outra?
I expect to enjoy most of these {items}.:
  Acho que vou gostar da maioria destas sugestões.
Which list has more {items} that you expect to enjoy?:
  Qual lista tem mais {items} de que você acha que vai gostar?
These are the kind of {items} I go for.:
  Este é o tipo de {items} que costumo escolher.
Which list is closer to the kind of {items} you go for?:
  Qual lista se aproxima mais do tipo de {items} que você costuma escolher?
I would skip many of these {items} without a second look.:
  Eu pularia muitas destas sugestões sem olhar duas vezes.
Which list has more {items} that you would skip without a second look?:
  Qual lista tem mais {items} que você pularia sem olhar duas vezes?
I could find something here for quite different occasions.:
  Eu poderia encontrar aqui algo para ocasiões bem diferentes.
Which list has something for more kinds of occasion?:
  Qual lista tem algo para mais tipos de ocasião?
These {items} come in many different styles.:
  Aqui há {items} de muitos estilos diferentes.
In which list do the {items} come in more styles?:
  Em qual lista há {items} de mais estilos?
After the first few {items}, the rest felt like more of the same.:
  Depois das primeiras sugestões, o resto pareceu mais do mesmo.
Which list feels more like the same thing over and over?:
  Qual lista parece mais repetir sempre a mesma coisa?
I can see what led to these {items} being suggested.:
  Consigo ver o que levou a estas sugestões.
For which list is it easier to see what led to the suggestions?:
  Em qual lista é mais fácil ver o que levou às sugestões?
I could explain to a friend how this list was put together.:
  Eu conseguiria explicar a um amigo como esta lista foi montada.
Which list could you more easily explain to a friend?:
  Qual lista você explicaria mais facilmente a um amigo?
Some of these {items} left me wondering what they are doing here.:
  Há {items} que me fizeram perguntar o que estão fazendo aqui.
Which list leaves you wondering more what some {items} are doing there?:
  Em qual lista você mais se pergunta o que algumas sugestões estão fazendo ali?
I would come back for more lists like this one.:
  Eu voltaria para ver mais listas como esta.
For more of which list would you sooner come back?:
  Por qual tipo de lista você teria mais vontade de voltar?
Next time I look for {items}, I would start from a list like this.:
  Na próxima vez que procurar {items}, eu começaria por uma lista como esta.
Next time you look for {items}, which list would you rather start from?:
  Na próxima vez que procurar {items}, por qual lista você preferiria começar?
If an app showed me lists like this, I would switch them off.:
  Se um aplicativo me mostrasse listas como esta, eu as desativaria.
Which list would you sooner switch off in an app?:
  Qual lista você desativaria primeiro em um aplicativo?
This list looks as if it was made by someone who knows me.:
  Esta lista parece feita por alguém que me conhece.
Which list looks more as if it was made by someone who knows you?:
  Qual lista parece mais ter sido feita por alguém que conhece você?
These {items} reflect what sets my taste apart.:
  Estas sugestões refletem o que meu gosto tem de particular.
Which list better reflects what sets your taste apart?:
  Qual lista reflete melhor o que seu gosto tem de particular?
Almost anyone could have been given this list.:
  Esta lista poderia ter sido dada a quase qualquer pessoa.
Which list could more easily have been given to almost anyone?:
  Qual lista poderia mais facilmente ter sido dada a quase qualquer pessoa?
These {items} suit what I am interested in these days.:
  Estas sugestões combinam com o que me interessa ultimamente.
Which list better suits what you are interested in these days?:
  Qual lista combina mais com o que interessa a você ultimamente?
Now is a good moment for me to hear about these {items}.:
  Agora é um bom momento para eu receber estas sugestões.
Which list comes at a better moment for you?:
  Qual lista chega em melhor momento para você?
This list would have been more use to me some time ago.:
  Esta lista teria sido mais útil para mim algum tempo atrás.
Which list feels more out of date?:
  Qual lista parece mais desatualizada?
I can see my latest choices reflected in this list.:
  Vejo minhas últimas escolhas refletidas nesta lista.
Which list better reflects your latest choices?:
  Qual lista reflete melhor suas últimas escolhas?
If my interests changed, I would expect this list to follow quickly.:
  Se meus interesses mudassem, acho que esta lista acompanharia rapidamente.
Which list would you expect to follow your interests more quickly?:
  Qual lista você acha que acompanharia seus interesses mais rapidamente?
This list seems to ignore what I have told the system.:
  Esta lista parece ignorar o que informei ao sistema.
Which list seems to ignore more of what you have told the system?:
  Qual lista parece ignorar mais o que você informou ao sistema?
This list suggests that the system knows more about me than I would like.:
  Esta lista dá a entender que o sistema sabe mais sobre mim do que eu gostaria.
Which list suggests more that the system knows too much about you?:
  Qual lista dá mais a entender que o sistema sabe demais sobre você?
These {items} make me uneasy about what is recorded about me.:
  Estas sugestões me causam desconforto quanto ao que é registrado sobre mim.
Which list makes you more uneasy about what is recorded about you?:
  Qual lista causa mais desconforto quanto ao que é registrado sobre você?
I would not mind other people seeing that this list was made for me.:
  Eu não me importaria que outras pessoas vissem que esta lista foi feita para mim.
Which list would you be more relaxed about other people seeing?:
  Qual lista você deixaria outras pessoas verem com mais tranquilidade?
I am pleased that I settled on {chosen}.:
  Estou contente por ter escolhido {chosen}.
You chose {chosen}. Which list did more to help you to a choice that pleases you?:
  Você escolheu {chosen}. Qual lista ajudou mais a fazer uma escolha que lhe agrada?
I am looking forward to what I chose.:
  Estou com vontade de aproveitar o que escolhi.
Which list offered a choice that you would look forward to more?:
  Qual lista ofereceu uma opção que você teria mais vontade de aproveitar?
I suspect that I will regret my choice.:
  Desconfio que vou me arrepender da minha escolha.
With only one list to choose from, which would leave you with more regret?:
  Se só pudesse escolher de uma lista, com qual você se arrependeria mais?
It took effort to make up my mind among these {items}.:
  Foi preciso esforço para me decidir entre estas sugestões.
In which list did it take more effort to make up your mind?:
  Em qual lista foi preciso mais esforço para se decidir?
I kept going back and forth between these {items}.:
  Fiquei indo e voltando entre estas sugestões.
In which list did you go back and forth more between the {items}?:
  Em qual lista você ficou mais indo e voltando entre as sugestões?
I knew almost at once what my decision would be.:
  Soube quase na hora qual seria minha decisão.
In which list did you see sooner what you would take or leave?:
  Em qual lista você viu mais rápido o que escolheria ou deixaria de lado?
I know more about {items} than most people around me.:
  Sei mais sobre {items} do que a maioria das pessoas ao meu redor.
People come to me for advice on {items}.:
  As pessoas me pedem conselhos sobre {items}.
I find it hard to tell good {items} from poor ones.:
  Quando se trata de {items}, acho difícil distinguir o que é bom do que é ruim.
I knew this already.:
  Eu já conhecia.
I would like it.:
  Eu iria gostar.
I did not expect it.:
  Eu não esperava por isso.
This should not be recommended.:
  Isto não deveria ser recomendado.
Which of these {items} would you try?:
  Quais {items} desta lista você experimentaria?
This list appeals to me at first sight.:
  Esta lista me atrai à primeira vista.
At first sight, which list appeals to you more?:
  À primeira vista, qual lista atrai mais você?
To show that you are reading, choose “Disagree” here.:
  Para mostrar que está lendo, escolha “Discordo” aqui.
If you could keep only one of these lists, which would it be?:
  Se você pudesse ficar com apenas uma destas listas, qual seria?
Rank the lists, with 1 for the one you like best.:
  Ordene as listas, dando 1 àquela de que mais gosta.
What do you think differed between the lists?:
  O que você acha que era diferente entre as listas?
