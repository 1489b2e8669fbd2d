"""What a header that is none of the usual names may still mean, going by its words.

So an id can be named after any kind of item or person: `restaurant_id`, `reviewerID`.
"""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Guess:
    role: str
    pattern: str  # of a whole header, as `columns.words` gives it
    if_needed: bool = False  # only if the file would otherwise lack a column that it needs
    if_alone: bool = False  # only if no other free header fits as well
    if_in_a_run: bool = False  # only if another header differs from it in its number alone
    instead_of: str = ""  # a role whose column it may take

    def fits(self, words: str) -> bool:
        return re.fullmatch(self.pattern, words) is not None


PERSON = (
    "(user|usr|customer|cust|client|consumer|buyer|shopper|household|member|subscriber|account"
    "|visitor|guest|person|people|profile|participant|respondent|subject|panelist|panellist"
    "|reviewer|critic|rater|voter|reader|viewer|listener|player|student|learner|patient|employee"
    "|用户|用戶|使用者|会员|會員|顾客|顧客|客户|客戶|读者|讀者|学生|學生)"
)
THING = (
    "(course|restaurant|dish|recipe|game|anime|manga|series|show|article|paper|video|podcast|app"
    "|hotel|place|destination|attraction|job|wine|beer|电影|電影|书籍|書籍|歌曲|商品|课程|課程|游戏|遊戲)"
)
# Who made an item. In a list of artists, though, they are the items.
MAKER = (
    "(author|artist|director|brand|publisher|album|seller|shop|store"
    "|作者|歌手|导演|導演|品牌|出版社)"
)
# What an id or a name may belong to that is neither an item nor a person.
NEITHER = (
    "(row|record|entry|event|order|transaction|invoice|session|basket|cart|playlist|list"
    "|review|rating|recommendation|rec|request|run|fold|batch|experiment|model|algorithm"
    "|category|genre|tag|type|group|cluster|segment|file|image|first|last|full|nick"
    "|phone|zip|postal|post|country|language|source|seed|input|parent|订单|訂單|类别|類別|姓)"
)
ID = "(id|key|no|number|code|uuid|guid|idx|编号|編號|号|號)"
NOT_AN_ITEM = rf"(?!(.* )?({PERSON}|{NEITHER})s?( |{ID}|名|$))"
NOT_A_MAKER = rf"(?!(.* )?{MAKER})"

ANY_ID = rf".+ ?(id|uuid|编号|編號)|.+ {ID}"
LOOKS_LIKE_ID = r"(?!.*(paid|valid|grid|hybrid|android|rapid|liquid)$)" + f"({ANY_ID})"

USER = (
    Guess("user_id", rf"(.* )?{PERSON}s? ?{ID}|u id|学号|學號"),
    Guess("user_id", rf"{PERSON}s?( ?(name|index|名))?"),
)
ITEM = (
    Guess("item_id", rf"{NOT_AN_ITEM}{NOT_A_MAKER}(.+ (id|uuid)|.+(编号|編號))", if_alone=True),
    Guess("item_id", rf"{NOT_AN_ITEM}{NOT_A_MAKER}{LOOKS_LIKE_ID}", if_needed=True, if_alone=True),
    Guess("item_id", rf"{NOT_AN_ITEM}{LOOKS_LIKE_ID}", if_needed=True, if_alone=True),
)
# Where people must have an id, the only one that is left is theirs.
ONLY_ID_IS_USER = (
    Guess("user_id", rf"(?!{NEITHER} ){LOOKS_LIKE_ID}", if_needed=True, if_alone=True),
    Guess("user_id", r"(session|playlist|basket) ?id", if_needed=True, if_alone=True),
)

NAME = r"(.+ ?names?|.+(名|名称|名稱|名字))"
TITLE = (
    Guess("title", rf"{NOT_AN_ITEM}{NOT_A_MAKER}(.+ titles?|title .+|.+(标题|標題|中文名))"),
    Guess("title", rf"{NOT_AN_ITEM}{NOT_A_MAKER}{NAME}", if_alone=True),
    Guess("title", f"{THING}|headline", if_needed=True),
    Guess("title", rf"{NOT_AN_ITEM}{NAME}", if_needed=True, if_alone=True),
)
DETAILS = (
    Guess(
        "subtitle", r"(\w+ )?(author|artist|director|brand)s?( s)?( names?)?|歌手|导演|導演|品牌"
    ),
    Guess(
        "year", r"(.+ )?(release|publication|publish|published) year|year (of )?\w+|pub year|.*年份"
    ),
    Guess("categories", r"(\w+ )?(genres?|category|categories)( names?)?|.+(类型|類型|类别|類別)"),
    Guess("description", r"(\w+ )?(description|overview|synopsis|summary)|.+(简介|簡介)"),
    Guess("image", r"(\w+ )?(image|img|poster|cover|thumbnail)( (url|link|[sml]|large|medium))*"),
)
