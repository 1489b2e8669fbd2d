# Japanese, by the English text in bank.yaml. Model-written, and not validated.
# No word may have to agree with {item} or {items}: a study can name any noun.

"item\nitems":
  アイテム
"film\nfilms":
  映画
"book\nbooks":
  本
"song\nsongs":
  曲
"product\nproducts":
  商品
"article\narticles":
  記事
"video\nvideos":
  動画
"game\ngames":
  ゲーム
Strongly disagree|Disagree|Neutral|Agree|Strongly agree:
  まったくそう思わない|そう思わない|どちらでもない|そう思う|とてもそう思う
Strongly disagree|Disagree|Somewhat disagree|Neutral|Somewhat agree|Agree|Strongly agree:
  まったくそう思わない|そう思わない|あまりそう思わない|どちらでもない|ややそう思う|そう思う|とてもそう思う
Much more A|A bit more A|About the same|A bit more B|Much more B:
  明らかに A|やや A|ほぼ同じ|やや B|明らかに B
Much more A|More A|A bit more A|About the same|A bit more B|More B|Much more B:
  明らかに A|A のほう|やや A|ほぼ同じ|やや B|B のほう|明らかに B
Many of these {items} are new to me.:
  これらの{items}の多くは、初めて知るものだ。
Which list has more {items} that are new to you?:
  初めて知る{items}が多いのは、どちらのリストですか？
This list shows me {items} that I do not usually come across.:
  このリストには、ふだん出会わない{items}がある。
Which list shows you more {items} that you do not usually come across?:
  ふだん出会わない{items}が多いのは、どちらのリストですか？
I could have named most of these {items} myself.:
  これらの{items}の大半は、自分でも挙げられたと思う。
Which list has more {items} that you could have named yourself?:
  自分でも挙げられた{items}が多いのは、どちらのリストですか？
This list has something I would not have found myself and am glad to see.:
  このリストには、自分では見つけられなかった、出会えてうれしいものがある。
Which list has more that you would not have found yourself and are glad to see?:
  自分では見つけられなかった、出会えてうれしいものが多いのは、どちらのリストですか？
Some of these {items} lie outside my usual taste and still appeal to me.:
  ふだんの好みとは違うのに、心をひかれる{items}がある。
Which list has more {items} that lie outside your usual taste and still appeal to you?:
  ふだんの好みとは違うのに心をひかれる{items}が多いのは、どちらのリストですか？
Something here caught my interest in a way I did not see coming.:
  思いがけず興味をひかれるものがあった。
Which list caught your interest more in ways you did not see coming?:
  思いがけず興味をひかれたのは、どちらのリストですか？
I would try unfamiliar {items} just because they are on this list.:
  知らない{items}でも、このリストにあるというだけで試してみたい。
From which list would you sooner try unfamiliar {items}?:
  知らない{items}を試すなら、どちらのリストからですか？
Whoever chose these {items} seems to have my interests at heart.:
  これらの{items}は、私のためを思って選ばれているようだ。
Which list seems chosen more with your interests at heart?:
  よりあなたのためを思って選ばれていると感じるのは、どちらのリストですか？
I would want a second opinion before following this list.:
  このリストに従う前に、ほかの意見も聞きたい。
For which list would you more want a second opinion?:
  ほかの意見も聞きたいとより思うのは、どちらのリストですか？
I would be happy to choose my next {item} from this list.:
  次の{item}は、このリストから喜んで選びたい。
From which list would you be happier to choose your next {item}?:
  次の{item}を選ぶなら、どちらのリストからがよいですか？
Looking through these {items} was worth my time.:
  これらの{items}は、時間をかけて見る価値があった。
Which list was more worth looking through?:
  より見る価値があったのは、どちらのリストですか？
After seeing this list I would ask for a different one.:
  このリストを見たら、別のリストに替えてほしいと思う。
Which list would you sooner swap for a different one?:
  別のものに替えたいとより思うのは、どちらのリストですか？
I expect to enjoy most of these {items}.:
  これらの{items}の大半は、気に入ると思う。
Which list has more {items} that you expect to enjoy?:
  気に入りそうな{items}が多いのは、どちらのリストですか？
These are the kind of {items} I go for.:
  これらは、私が選ぶタイプの{items}だ。
Which list is closer to the kind of {items} you go for?:
  あなたが選ぶタイプの{items}に近いのは、どちらのリストですか？
I would skip many of these {items} without a second look.:
  これらの{items}の多くは、よく見ずに飛ばすと思う。
Which list has more {items} that you would skip without a second look?:
  よく見ずに飛ばしそうな{items}が多いのは、どちらのリストですか？
I could find something here for quite different occasions.:
  さまざまな場面に合うものを、ここから見つけられそうだ。
Which list has something for more kinds of occasion?:
  より多くの場面に合うものがあるのは、どちらのリストですか？
These {items} come in many different styles.:
  これらの{items}は、スタイルが多様だ。
In which list do the {items} come in more styles?:
  '{items}のスタイルがより多様なのは、どちらのリストですか？'
After the first few {items}, the rest felt like more of the same.:
  最初のいくつかを見たあとは、似たような{items}ばかりに感じた。
Which list feels more like the same thing over and over?:
  同じようなものの繰り返しだとより感じるのは、どちらのリストですか？
I can see what led to these {items} being suggested.:
  これらの{items}がすすめられた理由がわかる。
For which list is it easier to see what led to the suggestions?:
  すすめられた理由がわかりやすいのは、どちらのリストですか？
I could explain to a friend how this list was put together.:
  このリストがどう作られたかを、友人に説明できる。
Which list could you more easily explain to a friend?:
  友人に説明しやすいのは、どちらのリストですか？
Some of these {items} left me wondering what they are doing here.:
  なぜここにあるのか不思議に思う{items}があった。
Which list leaves you wondering more what some {items} are doing there?:
  なぜあるのか不思議に思う{items}が多いのは、どちらのリストですか？
I would come back for more lists like this one.:
  このようなリストを見るために、また利用したい。
For more of which list would you sooner come back?:
  また見に来たいと思うのは、どちらのようなリストですか？
Next time I look for {items}, I would start from a list like this.:
  次に{items}を探すときは、このようなリストから見始めたい。
Next time you look for {items}, which list would you rather start from?:
  次に{items}を探すとき、どちらのリストから見始めたいですか？
If an app showed me lists like this, I would switch them off.:
  アプリにこのようなリストが表示されたら、非表示にすると思う。
Which list would you sooner switch off in an app?:
  アプリで非表示にしたいとより思うのは、どちらのリストですか？
This list looks as if it was made by someone who knows me.:
  このリストは、私をよく知る人が作ったように見える。
Which list looks more as if it was made by someone who knows you?:
  あなたをよく知る人が作ったように見えるのは、どちらのリストですか？
These {items} reflect what sets my taste apart.:
  これらの{items}には、私ならではの好みが表れている。
Which list better reflects what sets your taste apart?:
  あなたならではの好みがよく表れているのは、どちらのリストですか？
Almost anyone could have been given this list.:
  このリストは、ほぼ誰にでも出せそうなものだ。
Which list could more easily have been given to almost anyone?:
  誰にでも出せそうだとより感じるのは、どちらのリストですか？
These {items} suit what I am interested in these days.:
  これらの{items}は、最近の私の関心に合っている。
Which list better suits what you are interested in these days?:
  最近のあなたの関心により合っているのは、どちらのリストですか？
Now is a good moment for me to hear about these {items}.:
  これらの{items}を知るのに、今はちょうどよいタイミングだ。
Which list comes at a better moment for you?:
  あなたにとってタイミングがよいのは、どちらのリストですか？
This list would have been more use to me some time ago.:
  このリストは、少し前ならもっと役に立ったと思う。
Which list feels more out of date?:
  より古く感じるのは、どちらのリストですか？
I can see my latest choices reflected in this list.:
  このリストには、私の最近の選択が反映されている。
Which list better reflects your latest choices?:
  あなたの最近の選択をよく反映しているのは、どちらのリストですか？
If my interests changed, I would expect this list to follow quickly.:
  私の関心が変わったら、このリストはすぐに対応すると思う。
Which list would you expect to follow your interests more quickly?:
  あなたの関心の変化に早く対応しそうなのは、どちらのリストですか？
This list seems to ignore what I have told the system.:
  このリストは、私がシステムに伝えたことを無視しているようだ。
Which list seems to ignore more of what you have told the system?:
  システムに伝えたことをより無視しているように見えるのは、どちらのリストですか？
This list suggests that the system knows more about me than I would like.:
  このリストを見ると、システムが私のことを望む以上に知っているように思える。
Which list suggests more that the system knows too much about you?:
  システムがあなたのことを知りすぎているとより感じるのは、どちらのリストですか？
These {items} make me uneasy about what is recorded about me.:
  これらの{items}を見ると、自分について何が記録されているのか不安になる。
Which list makes you more uneasy about what is recorded about you?:
  自分について何が記録されているのか、より不安になるのは、どちらのリストですか？
I would not mind other people seeing that this list was made for me.:
  このリストが私向けに作られたものだと、ほかの人に知られてもかまわない。
Which list would you be more relaxed about other people seeing?:
  ほかの人に見られても、より平気なのは、どちらのリストですか？
I am pleased that I settled on {chosen}.:
  '{chosen}に決めてよかったと思う。'
You chose {chosen}. Which list did more to help you to a choice that pleases you?:
  '{chosen}を選びました。満足のいく選択により役立ったのは、どちらのリストですか？'
I am looking forward to what I chose.:
  自分が選んだものが楽しみだ。
Which list offered a choice that you would look forward to more?:
  より楽しみに思えるものを選べたのは、どちらのリストですか？
I suspect that I will regret my choice.:
  自分の選択を後悔しそうな気がする。
With only one list to choose from, which would leave you with more regret?:
  片方のリストからしか選べないとしたら、より後悔しそうなのはどちらですか？
It took effort to make up my mind among these {items}.:
  これらの{items}の中から決めるのは大変だった。
In which list did it take more effort to make up your mind?:
  決めるのがより大変だったのは、どちらのリストですか？
I kept going back and forth between these {items}.:
  これらの{items}の間で何度も迷った。
In which list did you go back and forth more between the {items}?:
  '{items}の間でより迷ったのは、どちらのリストですか？'
I knew almost at once what my decision would be.:
  どうするかは、ほとんどすぐに決まった。
In which list did you see sooner what you would take or leave?:
  選ぶものと選ばないものがより早く決まったのは、どちらのリストですか？
I know more about {items} than most people around me.:
  '{items}については、まわりのたいていの人より詳しい。'
People come to me for advice on {items}.:
  '{items}について、人から助言を求められる。'
I find it hard to tell good {items} from poor ones.:
  '{items}の良し悪しを見分けるのは難しい。'
I knew this already.:
  すでに知っていた。
I would like it.:
  気に入ると思う。
I did not expect it.:
  すすめられるとは思わなかった。
This should not be recommended.:
  これはすすめるべきではない。
Which of these {items} would you try?:
  これらの{items}のうち、試してみたいものはどれですか？
This list appeals to me at first sight.:
  このリストは、ひと目見て魅力的だ。
At first sight, which list appeals to you more?:
  ひと目見て、より魅力的なのは、どちらのリストですか？
To show that you are reading, choose “Disagree” here.:
  読んでいることの確認のため、ここでは「そう思わない」を選んでください。
If you could keep only one of these lists, which would it be?:
  これらのリストから1つだけ残せるとしたら、どれを選びますか？
Rank the lists, with 1 for the one you like best.:
  最も気に入ったものを1として、リストに順位を付けてください。
What do you think differed between the lists?:
  リストの間には、どのような違いがあったと思いますか？
