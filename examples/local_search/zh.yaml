# Local search in an invented Chinese city. The sentences and the place names are model-written and
# model-labelled. [words](slot) marks a slot. Most names in places.txt occur in no example.
language: zh

lexicons:
  places: {file: places.txt}
  kinds:
    - {value: bank, say: [银行, 取款机]}
    - {value: hotel, say: [酒店, 宾馆, 旅馆, 住的地方]}
    - {value: restaurant, say: [餐厅, 餐馆, 饭馆, 馆子, 吃饭的地方]}
    - {value: cinema, say: [电影院, 影院, 影城, 看电影的地方]}
    - {value: hospital, say: [医院, 诊所, 看病的地方]}
    - {value: petrol_station, say: [加油站, 加油的地方]}
    - {value: gym, say: [健身房, 健身中心, 锻炼的地方]}
  areas:
    - {value: nearby, say: [附近, 周围, 周边, 这一带]}
    - {value: 市中心, say: [市中心, 城里]}
    - {value: 老城区, say: [老城区, 老城]}
    - {value: 南站, say: [南站, 火车南站]}
    - 东湖
    - 西山
    - 北关
    - 滨江
    - 大学城
    - 高新区
    - 机场
    - 钟楼
    # No example names these: the lexicon alone teaches them.
    - 开发区
    - 会展中心
  cuisines:
    - {value: 川菜, say: [川菜, 四川菜]}
    - {value: 湘菜, say: [湘菜, 湖南菜]}
    - {value: 粤菜, say: [粤菜, 广东菜]}
    - {value: 日料, say: [日料, 日本料理]}
    - {value: 素食, say: [素食, 素菜]}
    - {value: 烧烤, say: [烧烤, 烤串]}
    - 东北菜
    - 家常菜
    - 火锅
    - 海鲜
    - 西餐
    - 饺子
  prices:
    - {value: cheap, say: [便宜, 实惠, 不贵, 经济型]}
    - {value: moderate, say: [中档, 中等价位, 价格适中]}
    - {value: expensive, say: [高档, 高级, 豪华]}
  grades:
    - {value: 2, say: [二星级, 二星, 两星]}
    - {value: 3, say: [三星级, 三星]}
    - {value: 4, say: [四星级, 四星]}
    - {value: 5, say: [五星级, 五星]}

slots:
  place: {lexicon: places, open: true}
  kind: {lexicon: kinds}
  area: {lexicon: areas}
  cuisine: {lexicon: cuisines}
  price: {lexicon: prices}
  stars: {lexicon: grades}

intents:
  search:
    examples:
      - "[附近](area)有没有[银行](kind)"
      - 帮我找一下[东湖](area)的[银行](kind)
      - 我想取点钱[周围](area)有[取款机](kind)吗
      - "[大学城](area)那边哪儿有[银行](kind)"
      - 嗯查一下[南站](area)的[取款机](kind)
      - 最近的[银行](kind)在哪儿
      - 请问[高新区](area)有几家[银行](kind)
      - 找个[银行](kind)
      - 我想在[市中心](area)找个[酒店](kind)
      - 有没有[便宜](price)点儿的[宾馆](kind)
      - 帮我找一家[五星级](stars)[酒店](kind)
      - "[机场](area)那边有[四星级](stars)的[酒店](kind)吗"
      - 今晚要在[老城区](area)找个[住的地方](kind)
      - 那个[西山](area)有什么[高档](price)[酒店](kind)
      - 给我查查[滨江](area)的[三星级](stars)[宾馆](kind)
      - 我要住[四星](stars)的
      - 想找个[经济型](price)[旅馆](kind)离[火车南站](area)近一点
      - "[钟楼](area)有没有[二星级](stars)的[旅馆](kind)"
      - 推荐一家[豪华](price)一点的[酒店](kind)
      - 呃[三星](stars)的[酒店](kind)有哪些
      - 出差想订个[价格适中](price)的[宾馆](kind)
      - 找一个[东湖](area)边上的[五星](stars)[酒店](kind)
      - 有[两星](stars)的[宾馆](kind)吗
      - "[北关](area)哪里有[不贵](price)的[住的地方](kind)"
      - 搜一下[周边](area)的[旅馆](kind)
      - 我想找家[实惠](price)的[三星级](stars)[酒店](kind)
      - 麻烦看看[高新区](area)有没有[五星级](stars)的[宾馆](kind)
      - 我想吃[川菜](cuisine)
      - "[附近](area)有什么好吃的[餐厅](kind)"
      - 找一家[火锅](cuisine)店
      - "[老城](area)有没有[湘菜](cuisine)馆"
      - 帮我找个[便宜](price)的[饭馆](kind)
      - 晚上想去[滨江](area)吃[海鲜](cuisine)
      - 哪儿能吃到正宗的[广东菜](cuisine)
      - 嗯我饿了找个[吃饭的地方](kind)
      - 推荐个[高档](price)点的[西餐](cuisine)厅
      - "[大学城](area)有[实惠](price)的[烧烤](cuisine)吗"
      - 有没有做[东北菜](cuisine)的[馆子](kind)
      - 想吃点[饺子](cuisine)
      - "[这一带](area)有[日本料理](cuisine)吗"
      - 请客户吃饭要[高级](price)一点的[粤菜](cuisine)
      - 我想找一家[中等价位](price)的[餐馆](kind)
      - "[市中心](area)哪家[日料](cuisine)比较好"
      - 就是那个有没有[素食](cuisine)[餐厅](kind)
      - 我们几个人想吃[烤串](cuisine)
      - 在[钟楼](area)找个吃[家常菜](cuisine)的地方
      - 查一下[北关](area)的[四川菜](cuisine)
      - 来点[不贵](price)的[湖南菜](cuisine)
      - "[西山](area)脚下有[饭馆](kind)吗"
      - 中午想吃[素菜](cuisine)有推荐吗
      - "[东湖](area)有哪些[中档](price)的[火锅](cuisine)店"
      - 帮我搜搜[城里](area)的[海鲜](cuisine)[餐馆](kind)
      - 你好我想找个[餐厅](kind)
      - "[南站](area)旁边有卖[饺子](cuisine)的吗"
      - 有什么[便宜](price)的[川菜](cuisine)馆
      - "[附近](area)有[电影院](kind)吗"
      - 我想找个[看电影的地方](kind)
      - "[滨江](area)有哪些[影城](kind)"
      - 帮我查一下[大学城](area)的[影院](kind)
      - 哪家[电影院](kind)离我最近
      - 有没有票价[便宜](price)的[影院](kind)
      - 周末想去[市中心](area)找家[电影院](kind)
      - 呃[老城区](area)还有别的[影城](kind)吗
      - 离这儿最近的[医院](kind)
      - "[周围](area)有没有[诊所](kind)"
      - 孩子发烧了哪里有[医院](kind)
      - 帮我找找[北关](area)的[医院](kind)
      - 请问[高新区](area)有[看病的地方](kind)吗
      - 我要找一家[诊所](kind)
      - "[西山](area)那边有什么[医院](kind)"
      - 快帮我查[附近](area)的[医院](kind)
      - 车快没油了找个[加油站](kind)
      - "[机场](area)那边有[加油站](kind)吗"
      - 前面有没有[加油的地方](kind)
      - 搜索[周边](area)[加油站](kind)
      - 哪个[加油站](kind)比较[便宜](price)
      - 我在[南站](area)想找[加油站](kind)
      - 嗯[这一带](area)哪儿有[加油站](kind)
      - "[附近](area)有什么[健身房](kind)"
      - 想找个[实惠](price)的[健身中心](kind)
      - "[东湖](area)有没有[锻炼的地方](kind)"
      - 给我推荐一家[健身房](kind)
      - "[高新区](area)的[高档](price)[健身房](kind)有哪些"
      - 我想在[大学城](area)找个[健身中心](kind)
      - 还有其他[健身房](kind)吗
      # After a named area, 附近 and its like are not a second area.
      - "[钟楼](area)附近有什么[餐厅](kind)"
      - 帮我找[南站](area)附近的[宾馆](kind)
      - "[大学城](area)附近哪儿有[诊所](kind)"
      - 我想在[西山](area)附近吃[家常菜](cuisine)
      - "[机场](area)周边有没有[银行](kind)"
      - 查一下[北关](area)周围的[健身房](kind)
      - "[高新区](area)附近有[影院](kind)吗"
      - 看看[滨江](area)这一带的[烧烤](cuisine)

  ask_phone:
    examples:
      - "[汇川银行](place)的电话是多少"
      - 帮我查一下[云栖大酒店](place)的电话
      - "[蜀香源川菜馆](place)电话多少"
      - 请问[康宁医院](place)的联系电话
      - 我想要[星河影城](place)的号码
      - "[跃动健身房](place)怎么联系"
      - 告诉我[顺驰加油站](place)的电话号码
      - 嗯那个[红灶台火锅](place)有订餐电话吗
      - 给我[青松宾馆](place)前台的电话
      - 查查[市第一人民医院](place)的咨询电话
      - "[锦程银行南站支行](place)的电话"
      - 你知道[湘水人家](place)的电话吗
      - 我想给[梧桐客栈](place)打个电话
      - "[蜀香源](place)的电话是什么"
      - 麻烦报一下[皓贝口腔医院](place)的号码
      - "[莲心瑜伽馆](place)的联系方式"
      - 呃[云栖](place)的电话有吗
      - 怎么联系[银帆电影院](place)
      - 问一下[小满食堂](place)的电话
      - "[清泉旅社](place)的号码是多少"
      - 电话是多少
      - 他们家电话多少
      - 有联系方式吗
      - 把号码告诉我
      - 再说一遍电话号码
      - 这家[酒店](kind)的电话呢
      - 那个[餐厅](kind)电话是多少
      - "[瑞禾银行](place)客服电话多少"

  ask_address:
    examples:
      - "[锦程银行](place)在哪儿"
      - "[望江楼宾馆](place)的地址是什么"
      - 请问[粤满堂茶餐厅](place)在什么地方
      - 帮我查一下[光影国际影城](place)的地址
      - "[市中医院](place)在哪条路上"
      - "[远航加油站](place)的具体位置"
      - 告诉我[燃点健身中心](place)在哪里
      - 那个[麦穗饺子馆](place)在哪儿啊
      - 我想知道[碧湖度假酒店](place)的位置
      - "[汇川银行东湖支行](place)地址"
      - 嗯[仁泽医院](place)在几号
      - "[红灶台](place)在哪里"
      - 你知道[极光影院](place)在哪吗
      - 问一下[碧波游泳馆](place)的地址
      - "[粤满堂](place)的地址是哪里"
      - "[石板路茶馆](place)在什么位置"
      - 麻烦说一下[听涛酒店](place)的详细地址
      - "[炭火巷烧烤](place)开在哪儿"
      - 查查[青禾村镇银行](place)在哪
      - "[向阳药房](place)在哪儿呢"
      - 地址是什么
      - 它在哪儿
      - 具体在什么位置
      - 在哪条街上
      - 把地址再说一遍
      - 这家[医院](kind)在什么地方
      - 那个[影院](kind)的地址呢
      - "[通途加油站](place)是在哪个路口"

  ask_price:
    examples:
      - "[云栖大酒店](place)多少钱一晚"
      - "[老码头海鲜酒楼](place)人均多少"
      - "[星河影城](place)的票价是多少"
      - 请问[跃动健身房](place)年卡多少钱
      - "[顺驰加油站](place)今天油价多少"
      - "[悦岚酒店](place)贵不贵"
      - 在[樱川日本料理](place)吃一顿要多少钱
      - 帮我查一下[星澜国际酒店](place)的房价
      - "[铁馆健身](place)怎么收费"
      - 嗯[橄榄树西餐厅](place)价格怎么样
      - 住[晨曦快捷酒店](place)要多少钱
      - "[皓贝口腔医院](place)洗牙多少钱"
      - "[望江楼](place)的标间什么价"
      - 我想问问[红幕电影院](place)的价格
      - "[星澜](place)一晚上多少钱"
      - "[湘水人家](place)消费高吗"
      - "[野渡小酒馆](place)人均消费多少"
      - 那个[碧波游泳馆](place)一次多少钱
      - "[竹林小馆](place)大概什么价位"
      - 多少钱
      - 价格怎么样
      - 人均大概多少
      - 一晚上要多少钱
      - 他们家贵吗
      - 这家[宾馆](kind)什么价格
      - 那个[健身房](kind)怎么收费的
      - "[梧桐客栈](place)的价钱呢"

  navigate:
    examples:
      - 导航到[汇川银行](place)
      - 带我去[青松宾馆](place)
      - 我要去[市第一人民医院](place)
      - "[稻花香家常菜](place)怎么走"
      - 去[时光里影城](place)的路线
      - 帮我导航去[金驼加油站](place)
      - 怎么去[力拓健身房](place)
      - 开车到[碧湖度假酒店](place)怎么走
      - 嗯送我到[红灶台火锅东湖店](place)
      - 请问到[市儿童医院](place)怎么走
      - 我想去[一碗春面馆](place)
      - 从这儿去[恒岳银行](place)走哪条路
      - 导航[光影国际影城](place)
      - 给我指一下去[济川中医院](place)的路
      - 走路去[竹林小馆](place)怎么走
      - 带我到[老码头](place)
      - 导航去[燃点](place)
      - 现在出发去[金桂大酒店](place)
      - 我要去[拾光书店](place)
      - 导航到[北岸体育场](place)吧
      - 麻烦规划一下到[远航加油站](place)的路线
      - 那就去[听涛酒店](place)吧
      - 带我去最近的[加油站](kind)
      - 导航到[附近](area)的[医院](kind)
      - 导航去[机场](area)
      - "[大学城](area)怎么走"
      - 带我去[市中心](area)
      - 开始导航
      - 怎么过去
      - 带我过去吧
      - 就去这家
      - 去那儿怎么走

  inform:
    examples:
      - "[瑞禾银行](place)"
      - "[望江楼宾馆](place)"
      - "[蜀香源川菜馆](place)"
      - "[极光影院](place)"
      - "[康宁医院](place)"
      - "[通途加油站](place)"
      - "[莲心瑜伽馆](place)"
      - "[稻花香](place)"
      - "[麦穗](place)"
      - "[光影](place)"
      - 嗯[悦岚酒店](place)
      - 是[仁泽医院](place)
      - 那个[炭火巷烧烤](place)
      - 我说的是[锦程银行](place)
      - 叫[樱川日本料理](place)
      - 就是[银帆电影院](place)
      - "[金桂大酒店](place)吧"
      - 呃[铁馆健身](place)
      - 名字叫[半亩园子](place)
      - "[溪边小筑](place)"
      - "[东湖](area)"
      - 在[老城区](area)
      - "[滨江](area)那边"
      - "[附近](area)就行"
      - "[西山](area)吧"
      - "[川菜](cuisine)"
      - "[火锅](cuisine)吧"
      - 嗯[西餐](cuisine)
      - "[便宜](price)点的"
      - "[中档](price)的就行"
      - 要[高档](price)的
      - "[四星级](stars)"
      - "[五星](stars)的"
      - "[三星级](stars)的吧"
      - "[酒店](kind)"
      - "[银行](kind)"
      - "[餐馆](kind)"

  affirm:
    examples:
      - 对
      - 对的
      - 是
      - 是的
      - 嗯对
      - 好
      - 好的
      - 好啊
      - 行
      - 可以
      - 没错
      - 对对对
      - 就是这个
      - 嗯可以
      - 没问题
      - 是这家
      - 行就这样
      - 对就是它

  deny:
    examples:
      - 不
      - 不是
      - 不对
      - 不要
      - 不用了
      - 不是这个
      - 不是这家
      - 错了
      - 不行
      - 算了
      - 嗯不对
      - 你听错了
      - 不不不
      - 我不是这个意思
      - 不太合适
      - 不好
      - 不需要
      - 不可以

  thanks:
    examples:
      - 谢谢
      - 谢谢你
      - 多谢
      - 谢谢啊
      - 非常感谢
      - 太感谢了
      - 谢了
      - 麻烦你了
      - 辛苦了
      - 好的谢谢
      - 知道了谢谢
      - 谢谢再见
      - 感谢你的帮助
      - 嗯谢谢啦
