"""The texts that made-up sheets are put together from. None is about a real person or firm."""


def listed(text: str) -> list[str]:
    return [part.strip() for part in text.split("|")]


PEOPLE = listed("Ada|Bo|Cy|Di|Ed|Flo|Gus|Hal|Ivy|Jo|Kim|Lee|Max|Nia|Oz|Pia|Ray|Sue|Tom|Una|Ari|张三|李四|김민수|Jörg")
SURNAMES = listed("Stone|Reed|Young|Smith|Orr|Poe|Park|Diaz|Novak|Berg|Okafor|Singh|Rossi|Meyer|Tanaka|Silva")
PLACES = listed("North|South|East|West|Harbor|Market|Station|Beach|Aby|Bod|Cyl|Dun|Leeds|York|Köln|Lyon|Quay|Old Town|"
                "New Bridge|St. Mary|Upper Valley and Lakes|서울|부산|北京|天津|Oslo|Alta|Lima")
GOODS = listed("tea|rice|salt|jam|soup|rope|tarp|figs|Pears|Plums|Leeks|Kale|Green tea|Brown rice|Bolts M8|Cable 2 m|"
               "Paper, A4|Toner (black)|Desk lamp|原煤|原油|a|b|c|x|y")
WORKS = listed("Up|Heat|Big|Dune|Emma|The Long Road|Night Train|Star Port: Return|Part II: east|Step 3: plaster|"
               "Rivers: A History|(주)새롬|#misc|Who do I call about the printer?|Mr. Lake and the sea|Of which: tax|Dune: Sands")
STATES = listed("open|closed|paid|late|yes|no|active|home|work|cell|none|ask|later|red|blue|INFO|WARN|A|B|kg|box")
PHRASES = listed("call back next week|paid in cash|see the contract of last year|moved to the new hall|checked|"
                 "Waiting for the supplier to confirm.|damaged in transit|one box|several|estimate only")
ACCOUNTS = listed("Bank|Rent|Wages|Sales|Tax|Training|Travel|Insurance|Postage|Interest|Donations|Subs|Fees|Repairs|Fuel|"
                  "Office supplies|Cost of goods sold|Accounts payable|Depreciation|Cash and equivalents|Licences|Miete|Lohn")
SECTIONS = listed("Revenues|Expenses|Income|Costs|Assets|Liabilities|Equity|Staff|Premises|Operations|Fruit|Drinks|In|Out|"
                  "Current assets|Other income|Men|Women|Young|Old|Bakery|Deli|Ein|Aus|Asia|Europe")
RESULTS = listed("Gross profit|Operating income|Income (loss) from operations|Net profit before tax|Income tax|NET INCOME|Margin %|"
                 "Earnings per share|EBITDA|Net cash flow|Interest income|Balance at the end of the year|Surplus|Total result")
ENTRIES = listed("Cheque|Deposit|Bill|Invoice|Transfer|Payment|Journal")
MONTHS = listed("Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec")
MARKS = listed("-|..|x|n/a|NA|(X)|–|:|*|F")
EXCUSES = listed("closed|unknown|absent|not run|did not take part|moved|pending|<5|<0.1|no data")
TOTALS = listed("Total|Total|Total|TOTAL|Grand total|Sum|All|Summe|합계|合计|Subtotal")

LABEL_NAMES = listed("Name|Item|Region|Store|Town|Product|Account|Description|Category|Team|Country|Area|Type|Kind|Shop|"
                     "k|key|name|item|Group|Place|Part|Ort|구분|地区|项目|姓名|Customer|Dept|Title|Term")
FIGURE_NAMES = listed("Qty|Amount|Price|Total|Count|Hours|Sales|Cost|Units|Score|Balance|Net|Tax|Value|Weight|Plan|Actual|"
                      "Budget|In|Out|n|v|a|b|c|m|Men|Women|Betrag|금액|人口|产量|Share (%)|Rate|Age|Number|Pay|Stock|"
                      "Jan|Feb|May|Q1|Week 2|jan|Revenue|Debit|Credit|Population|Degrees|Visits|Budget 2026")
# What the columns of a cross-tab may stand for.
KINDS = listed("Shop|Depot|Store|Branch|Plant|Site|Office|Car|Bus|Train|Staff|Student|Member|Mobile|Phone|Online|Material|Contract|"
               "Project|Flat|Team A|Line 2|College|School|Urban|Rural|Public|Private|Leeds|Oslo number|Cash|Cheque|Card|Day|Night")
CODE_NAMES = listed("Id|ID|Num|Code|Zip|Ref|Item code|Customer ID|No|No.|Order|Invoice no|Account|#|Rank|SKU|Phone|Trans|store_id|Nr|번호|序号|Room")
GROUP_NAMES = listed("Sales|Men|Women|Number|Percent|Actual|Budget|Exports|Imports|This year|Last year|人口|Heat|Final|Group")
UNITS = listed("kg|m|%|(kg)|(1,000)|EUR|$|tonnes|(‰)|per cent|(万人)|hours|£000")

TITLES = listed("Sales|Report|Stock and hours|Sales in March 2026|Monthly report|Table 4|Table 2. People by town and age|"
                "Profit and loss|Balance sheet|Example Trading Company|Staff list|Films|People|Title|Glossary|Households by type|"
                "Figures for the whole of the last year|表3 各地区人口|资产负债表|工资表|시도별 인구|Umsatz nach Filialen|"
                "GENERAL LEDGER|Résultats 2025|Rent|Costs|Staff|Payments")
SUBTITLES = listed("January to March 2026|As of 31 December 2025|Provisional figures|(in thousands)|Unit: KRW|单位：万元|(단위: 명)|"
                   "2023年6月|Printed 2026-04-01 09:30|All amounts in EUR|by Region|Page 1 of 1|（六月）|Accrual basis")
FIELDS = listed("Account:|Period:|Opened:|Branch:|Made by|Customer:|Currency|Opening balance|Table 1|Date:|Report no.:|编制单位：某公司")
NOTES = listed("Source: head office|Source: the tills|Source: ours|Note: figures are rounded.|* estimated|* Closed for repairs|"
               "1) Without the islands in the north.|(a) Provisional|Compiled by the office|The figures may change when the books are closed.|"
               "注：按当年价格计算。|주) 잠정치|자료: 통계청|자료 통계청|Quelle: eigene Zählung|Prepared by Kim|Ask Kim in 2026|© 统计局|______|"
               "Notes:|Printed on 2026-04-01|2023年7月1日|End of report|.. not available|x suppressed|Confidential - do not forward")
WIDE_NOTES = [listed(note) for note in (
    "1|Without the islands in the north.", "2|Estimated.", "Sources:|1990-2007|The office", "Prepared by|Kim",
    "Notes:|see above", "Source:|Town hall", "制表人|张伟||审核人|李华", "负责人：张三||填表人：李四", "*|provisional",
    "Made by|Ray||Seen by|Sue")]
