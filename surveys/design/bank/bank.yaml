# Model-written and not validated, in every language. The constructs follow ResQue (Pu, Chen and Hu 2011) and
# Knijnenburg et al. (2012); the sentences are our own. Each text is [English, Simplified, Traditional Chinese].

item_kinds:
  item: ["item\nitems", 内容, 內容]
  film: ["film\nfilms", 电影, 電影]
  book: ["book\nbooks", 图书, 圖書]
  song: ["song\nsongs", 歌曲, 歌曲]
  product: ["product\nproducts", 商品, 商品]
  article: ["article\narticles", 文章, 文章]
  video: ["video\nvideos", 视频, 影片]
  game: ["game\ngames", 游戏, 遊戲]

scales:
  agree-5:
    paired: compare-5
    labels: [Strongly disagree|Disagree|Neutral|Agree|Strongly agree, 非常不同意|不同意|中立|同意|非常同意, 非常不同意|不同意|中立|同意|非常同意]
  agree-7:
    paired: compare-7
    labels: [Strongly disagree|Disagree|Somewhat disagree|Neutral|Somewhat agree|Agree|Strongly agree, 非常不同意|不同意|有点不同意|中立|有点同意|同意|非常同意, 非常不同意|不同意|有點不同意|中立|有點同意|同意|非常同意]
  agree-7-centred:
    paired: compare-7
    start: -3
    labels: [Strongly disagree|Disagree|Somewhat disagree|Neutral|Somewhat agree|Agree|Strongly agree, 非常不同意|不同意|有点不同意|中立|有点同意|同意|非常同意, 非常不同意|不同意|有點不同意|中立|有點同意|同意|非常同意]
  compare-5:
    labels: [Much more A|A bit more A|About the same|A bit more B|Much more B, 明显是 A|略偏向 A|差不多|略偏向 B|明显是 B, 明顯是 A|略偏向 A|差不多|略偏向 B|明顯是 B]
  compare-7:
    labels: [Much more A|More A|A bit more A|About the same|A bit more B|More B|Much more B, 明显是 A|偏向 A|略偏向 A|差不多|略偏向 B|偏向 B|明显是 B, 明顯是 A|偏向 A|略偏向 A|差不多|略偏向 B|偏向 B|明顯是 B]

constructs:
  novelty:
    - text: ["Many of these {items} are new to me.", "这些{items}中有很多是我以前不知道的。", "這些{items}中有很多是我以前不知道的。"]
      paired_text: ["Which list has more {items} that are new to you?", "哪个列表里有更多你以前不知道的{items}？", "哪個清單裡有更多你以前不知道的{items}？"]
    - text: ["This list shows me {items} that I do not usually come across.", "这个列表里有我平时接触不到的{items}。", "這個清單裡有我平時接觸不到的{items}。"]
      paired_text: ["Which list shows you more {items} that you do not usually come across?", "哪个列表里有更多你平时接触不到的{items}？", "哪個清單裡有更多你平時接觸不到的{items}？"]
    - text: ["I could have named most of these {items} myself.", "这些{items}大多是我自己就能说得出来的。", "這些{items}大多是我自己就能說得出來的。"]
      paired_text: ["Which list has more {items} that you could have named yourself?", "哪个列表里有更多你自己就能说得出来的{items}？", "哪個清單裡有更多你自己就能說得出來的{items}？"]
      reversed: true
  serendipity:
    - text: ["This list has something I would not have found myself and am glad to see.", "这个列表里有我自己找不到、看到后又很高兴的东西。", "這個清單裡有我自己找不到、看到後又很高興的東西。"]
      paired_text: ["Which list has more that you would not have found yourself and are glad to see?", "哪个列表里有更多你自己找不到、看到后又很高兴的东西？", "哪個清單裡有更多你自己找不到、看到後又很高興的東西？"]
    - text: ["Some of these {items} lie outside my usual taste and still appeal to me.", "其中有些{items}不是我平时的口味，却很吸引我。", "其中有些{items}不是我平時的口味，卻很吸引我。"]
      paired_text: ["Which list has more {items} that lie outside your usual taste and still appeal to you?", "哪个列表里有更多不是你平时的口味、却很吸引你的{items}？", "哪個清單裡有更多不是你平時的口味、卻很吸引你的{items}？"]
    - text: ["Something here caught my interest in a way I did not see coming.", "这里有些东西出乎意料地引起了我的兴趣。", "這裡有些東西出乎意料地引起了我的興趣。"]
      paired_text: ["Which list caught your interest more in ways you did not see coming?", "哪个列表更出乎意料地引起了你的兴趣？", "哪個清單更出乎意料地引起了你的興趣？"]
  trust:
    - text: ["I would try unfamiliar {items} just because they are on this list.", "即使是不熟悉的{items}，只要在这个列表里，我就愿意试试。", "即使是不熟悉的{items}，只要在這個清單裡，我就願意試試。"]
      paired_text: ["From which list would you sooner try unfamiliar {items}?", "你更愿意尝试哪个列表里不熟悉的{items}？", "你更願意嘗試哪個清單裡不熟悉的{items}？"]
    - text: ["Whoever chose these {items} seems to have my interests at heart.", "挑选这些{items}的一方似乎在为我着想。", "挑選這些{items}的一方似乎在為我著想。"]
      paired_text: ["Which list seems chosen more with your interests at heart?", "哪个列表更像是为你着想而挑选的？", "哪個清單更像是為你著想而挑選的？"]
    - text: ["I would want a second opinion before following this list.", "照着这个列表做选择之前，我会想先听听别的意见。", "照著這個清單做選擇之前，我會想先聽聽別的意見。"]
      paired_text: ["For which list would you more want a second opinion?", "对于哪个列表，你更想先听听别的意见？", "對於哪個清單，你更想先聽聽別的意見？"]
      reversed: true
  satisfaction:
    - text: ["I would be happy to choose my next {item} from this list.", "下次挑选{items}时，我很乐意从这个列表里选。", "下次挑選{items}時，我很樂意從這個清單裡選。"]
      paired_text: ["From which list would you be happier to choose your next {item}?", "下次挑选{items}时，你更乐意从哪个列表里选？", "下次挑選{items}時，你更樂意從哪個清單裡選？"]
    - text: ["Looking through these {items} was worth my time.", "花时间浏览这些{items}是值得的。", "花時間瀏覽這些{items}是值得的。"]
      paired_text: ["Which list was more worth looking through?", "哪个列表更值得浏览？", "哪個清單更值得瀏覽？"]
    - text: ["After seeing this list I would ask for a different one.", "看完这个列表，我会想换一个。", "看完這個清單，我會想換一個。"]
      paired_text: ["Which list would you sooner swap for a different one?", "你更想换掉哪个列表？", "你更想換掉哪個清單？"]
      reversed: true
  accuracy:
    - text: ["I expect to enjoy most of these {items}.", "这些{items}中的大部分我应该会喜欢。", "這些{items}中的大部分我應該會喜歡。"]
      paired_text: ["Which list has more {items} that you expect to enjoy?", "哪个列表里有更多你应该会喜欢的{items}？", "哪個清單裡有更多你應該會喜歡的{items}？"]
    - text: ["These are the kind of {items} I go for.", "这些正是我会选的那类{items}。", "這些正是我會選的那類{items}。"]
      paired_text: ["Which list is closer to the kind of {items} you go for?", "哪个列表更接近你会选的那类{items}？", "哪個清單更接近你會選的那類{items}？"]
    - text: ["I would skip many of these {items} without a second look.", "这些{items}中有很多我会看也不看就跳过。", "這些{items}中有很多我會看也不看就跳過。"]
      paired_text: ["Which list has more {items} that you would skip without a second look?", "哪个列表里有更多你会看也不看就跳过的{items}？", "哪個清單裡有更多你會看也不看就跳過的{items}？"]
      reversed: true
  diversity:
    - text: ["I could find something here for quite different occasions.", "在不同的场合，我都能从这里找到合适的。", "在不同的場合，我都能從這裡找到合適的。"]
      paired_text: ["Which list has something for more kinds of occasion?", "哪个列表能适合更多不同的场合？", "哪個清單能適合更多不同的場合？"]
    - text: ["These {items} come in many different styles.", "这些{items}的风格多种多样。", "這些{items}的風格多種多樣。"]
      paired_text: ["In which list do the {items} come in more styles?", "哪个列表里的{items}风格更多样？", "哪個清單裡的{items}風格更多樣？"]
    - text: ["After the first few {items}, the rest felt like more of the same.", "看过前几个之后，后面的{items}感觉都差不多。", "看過前幾個之後，後面的{items}感覺都差不多。"]
      paired_text: ["Which list feels more like the same thing over and over?", "哪个列表更让你觉得千篇一律？", "哪個清單更讓你覺得千篇一律？"]
      reversed: true
  transparency:
    - text: ["I can see what led to these {items} being suggested.", "我看得出为什么会推荐这些{items}。", "我看得出為什麼會推薦這些{items}。"]
      paired_text: ["For which list is it easier to see what led to the suggestions?", "哪个列表更容易看出推荐的原因？", "哪個清單更容易看出推薦的原因？"]
    - text: ["I could explain to a friend how this list was put together.", "我能向朋友解释这个列表是怎么来的。", "我能向朋友解釋這個清單是怎麼來的。"]
      paired_text: ["Which list could you more easily explain to a friend?", "哪个列表的由来你更容易向朋友解释？", "哪個清單的由來你更容易向朋友解釋？"]
    - text: ["Some of these {items} left me wondering what they are doing here.", "有些{items}让我想不通为什么会出现在这里。", "有些{items}讓我想不通為什麼會出現在這裡。"]
      paired_text: ["Which list leaves you wondering more what some {items} are doing there?", "哪个列表里有更多让你想不通为什么会出现的{items}？", "哪個清單裡有更多讓你想不通為什麼會出現的{items}？"]
      reversed: true
  intention-to-use:
    - text: ["I would come back for more lists like this one.", "我愿意再来看更多这样的列表。", "我願意再來看更多這樣的清單。"]
      paired_text: ["For more of which list would you sooner come back?", "你更愿意为了哪种列表再来？", "你更願意為了哪種清單再來？"]
    - text: ["Next time I look for {items}, I would start from a list like this.", "下次找{items}时，我会先看这样的列表。", "下次找{items}時，我會先看這樣的清單。"]
      paired_text: ["Next time you look for {items}, which list would you rather start from?", "下次找{items}时，你更想先看哪种列表？", "下次找{items}時，你更想先看哪種清單？"]
    - text: ["If an app showed me lists like this, I would switch them off.", "如果某个应用给我看这样的列表，我会把它关掉。", "如果某個應用程式給我看這樣的清單，我會把它關掉。"]
      paired_text: ["Which list would you sooner switch off in an app?", "在应用里，你更想关掉哪种列表？", "在應用程式裡，你更想關掉哪種清單？"]
      reversed: true
  personalisation:
    - text: ["This list looks as if it was made by someone who knows me.", "这个列表像是了解我的人做的。", "這個清單像是了解我的人做的。"]
      paired_text: ["Which list looks more as if it was made by someone who knows you?", "哪个列表更像是了解你的人做的？", "哪個清單更像是了解你的人做的？"]
    - text: ["These {items} reflect what sets my taste apart.", "这些{items}体现了我的品味与众不同的地方。", "這些{items}體現了我的品味與眾不同的地方。"]
      paired_text: ["Which list better reflects what sets your taste apart?", "哪个列表更能体现你的品味与众不同的地方？", "哪個清單更能體現你的品味與眾不同的地方？"]
    - text: ["Almost anyone could have been given this list.", "这个列表拿给谁看都差不多。", "這個清單拿給誰看都差不多。"]
      paired_text: ["Which list could more easily have been given to almost anyone?", "哪个列表更像是给谁看都一样？", "哪個清單更像是給誰看都一樣？"]
      reversed: true
  timeliness:
    - text: ["These {items} suit what I am interested in these days.", "这些{items}符合我最近的兴趣。", "這些{items}符合我最近的興趣。"]
      paired_text: ["Which list better suits what you are interested in these days?", "哪个列表更符合你最近的兴趣？", "哪個清單更符合你最近的興趣？"]
    - text: ["Now is a good moment for me to hear about these {items}.", "现在向我推荐这些{items}正是时候。", "現在向我推薦這些{items}正是時候。"]
      paired_text: ["Which list comes at a better moment for you?", "哪个列表对你来说来得更是时候？", "哪個清單對你來說來得更是時候？"]
    - text: ["This list would have been more use to me some time ago.", "这个列表如果早些时候给我会更有用。", "這個清單如果早些時候給我會更有用。"]
      paired_text: ["Which list feels more out of date?", "哪个列表感觉更过时？", "哪個清單感覺更過時？"]
      reversed: true
  responsiveness:
    - text: ["I can see my latest choices reflected in this list.", "这个列表反映了我最近的选择。", "這個清單反映了我最近的選擇。"]
      paired_text: ["Which list better reflects your latest choices?", "哪个列表更能反映你最近的选择？", "哪個清單更能反映你最近的選擇？"]
    - text: ["If my interests changed, I would expect this list to follow quickly.", "如果我的兴趣变了，我觉得这个列表会很快跟上。", "如果我的興趣變了，我覺得這個清單會很快跟上。"]
      paired_text: ["Which list would you expect to follow your interests more quickly?", "你觉得哪个列表会更快跟上你的兴趣？", "你覺得哪個清單會更快跟上你的興趣？"]
    - text: ["This list seems to ignore what I have told the system.", "这个列表似乎没有理会我告诉系统的信息。", "這個清單似乎沒有理會我告訴系統的資訊。"]
      paired_text: ["Which list seems to ignore more of what you have told the system?", "哪个列表更像是没有理会你告诉系统的信息？", "哪個清單更像是沒有理會你告訴系統的資訊？"]
      reversed: true
  privacy-concern:
    - text: ["This list suggests that the system knows more about me than I would like.", "从这个列表看，系统对我的了解超出了我愿意的程度。", "從這個清單看，系統對我的了解超出了我願意的程度。"]
      paired_text: ["Which list suggests more that the system knows too much about you?", "哪个列表更让你觉得系统对你了解得太多？", "哪個清單更讓你覺得系統對你了解得太多？"]
    - text: ["These {items} make me uneasy about what is recorded about me.", "这些{items}让我对自己被记录了什么感到不安。", "這些{items}讓我對自己被記錄了什麼感到不安。"]
      paired_text: ["Which list makes you more uneasy about what is recorded about you?", "哪个列表更让你对自己被记录了什么感到不安？", "哪個清單更讓你對自己被記錄了什麼感到不安？"]
    - text: ["I would not mind other people seeing that this list was made for me.", "我不介意别人看到这是为我生成的列表。", "我不介意別人看到這是為我生成的清單。"]
      paired_text: ["Which list would you be more relaxed about other people seeing?", "哪个列表被别人看到你会更不介意？", "哪個清單被別人看到你會更不介意？"]
      reversed: true
  choice-satisfaction:
    - text: ["I am pleased that I settled on {chosen}.", "我很满意自己选了{chosen}。", "我很滿意自己選了{chosen}。"]
      paired_text: ["You chose {chosen}. Which list did more to help you to a choice that pleases you?", "你选了{chosen}。哪个列表更能帮你做出满意的选择？", "你選了{chosen}。哪個清單更能幫你做出滿意的選擇？"]
      about: chosen
    - text: ["I am looking forward to what I chose.", "我对自己选的很期待。", "我對自己選的很期待。"]
      paired_text: ["Which list offered a choice that you would look forward to more?", "哪个列表提供的选择更让你期待？", "哪個清單提供的選擇更讓你期待？"]
      about: chosen
    - text: ["I suspect that I will regret my choice.", "我觉得自己可能会后悔这个选择。", "我覺得自己可能會後悔這個選擇。"]
      paired_text: ["With only one list to choose from, which would leave you with more regret?", "如果只能从一个列表里选，哪个更会让你后悔？", "如果只能從一個清單裡選，哪個更會讓你後悔？"]
      about: chosen
      reversed: true
  choice-difficulty:
    - text: ["It took effort to make up my mind among these {items}.", "在这些{items}中拿定主意很费力。", "在這些{items}中拿定主意很費力。"]
      paired_text: ["In which list did it take more effort to make up your mind?", "在哪个列表里拿定主意更费力？", "在哪個清單裡拿定主意更費力？"]
      about: choosing
    - text: ["I kept going back and forth between these {items}.", "我在这些{items}之间反复犹豫。", "我在這些{items}之間反覆猶豫。"]
      paired_text: ["In which list did you go back and forth more between the {items}?", "哪个列表里的{items}更让你反复犹豫？", "哪個清單裡的{items}更讓你反覆猶豫？"]
      about: choosing
    - text: ["I knew almost at once what my decision would be.", "我几乎马上就知道该怎么决定。", "我幾乎馬上就知道該怎麼決定。"]
      paired_text: ["In which list did you see sooner what you would take or leave?", "在哪个列表里，你更快看出该选什么、不选什么？", "在哪個清單裡，你更快看出該選什麼、不選什麼？"]
      about: choosing
      reversed: true
  expertise:
    - text: ["I know more about {items} than most people around me.", "我比身边大多数人更懂{items}。", "我比身邊大多數人更懂{items}。"]
      place: before
    - text: ["People come to me for advice on {items}.", "别人会找我请教{items}方面的问题。", "別人會找我請教{items}方面的問題。"]
      place: before
    - text: ["I find it hard to tell good {items} from poor ones.", "我很难分辨{items}的好坏。", "我很難分辨{items}的好壞。"]
      place: before
      reversed: true

questions:
  known:
    {place: item, type: yes-no, role: known, text: [I knew this already., 我以前就知道。, 我以前就知道。]}
  liked:
    {place: item, type: yes-no, role: liked, text: [I would like it., 我应该会喜欢。, 我應該會喜歡。]}
  unexpected:
    {place: item, type: yes-no, role: unexpected, text: [I did not expect it., 我没想到会推荐它。, 我沒想到會推薦它。]}
  unwanted:
    {place: item, type: yes-no, role: unwanted, text: [This should not be recommended., 不应该推荐它。, 不應該推薦它。]}
  picks:
    {type: pick, required: false, text: ["Which of these {items} would you try?", "你愿意尝试其中哪些{items}？", "你願意嘗試其中哪些{items}？"]}
  first-impression:
    first: true
    text: [This list appeals to me at first sight., 这个列表第一眼就吸引我。, 這個清單第一眼就吸引我。]
    paired_text: ["At first sight, which list appeals to you more?", 第一眼看去，哪个列表更吸引你？, 第一眼看去，哪個清單更吸引你？]
  attention:
    {role: attention, scale: agree-5, accept: ["2"], text: ["To show that you are reading, choose “Disagree” here.", 为了确认你在认真阅读，本题请选择“不同意”。, 為了確認你在認真閱讀，本題請選擇「不同意」。]}
  favourite:
    {place: end, type: choose-list, text: ["If you could keep only one of these lists, which would it be?", 如果只能保留一个列表，你会选哪个？, 如果只能保留一個清單，你會選哪個？]}
  ranking:
    {place: end, type: rank, text: ["Rank the lists, with 1 for the one you like best.", 请给这些列表排序，最喜欢的排第 1。, 請給這些清單排序，最喜歡的排第 1。]}
  guess:
    {place: end, type: text, required: false, text: ["What do you think differed between the lists?", 你觉得这些列表之间有什么不同？, 你覺得這些清單之間有什麼不同？]}
