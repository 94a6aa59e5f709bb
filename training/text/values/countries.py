"""How streets, units and postcodes are written in each country.

Patterns are templates. `{no}` is a house number, `{k}` a small number, `{a}` a letter, `{g}` and `{f}` a given
and a family name, `{road}` and `{line}` Faker's street without and with a number, and `{w}` one of the country's
`words`. In a postcode `#` is a digit and `?` a letter. Faker supplies the cities where none are listed.
"""

# A table reads best with a country on each line.
# ruff: noqa: E501

from typing import NamedTuple


class Country(NamedTuple):
    code: str
    language: str
    names: str
    postcode: str
    street: str
    unit: str = ""
    cities: str = ""
    locale: str = ""
    words: str = ""
    states: str = ""
    layout: str = ""
    """Replaces the layout from the data folder."""


_EN_WORDS = """High|Church|Station|Park|Victoria|Mill|King|Queen|Albert|Green|Manor|School|Main|Bridge|Market|Oak|Elm
|Maple|Cedar|Pine|Willow|Lake|Hill|River|Spring|Meadow|Forest|Sunset|Orchard|Chapel|Castle|Harbour|Beach|Windsor"""
_EN = (
    "{no} <<{w}|{w}|{f}|{f}|{w} {w}|St {g}'s>> <<Street|St|Road|Rd|Road|Avenue|Ave|Lane|Close|Drive|Way|Crescent"
    "|Terrace|Place|Gardens|Court|Grove|Parade|Square|Mews|Row|Walk>>"
)
_EN_FLAT = (
    f"<<|||Flat {{k}}<<|{{a}}>>, |Unit {{k}}, |Apartment {{k}}, |{{k}}/|{{f}} House, |Level {{k}}, >>{_EN}"
)
_DE = (
    "<<{road}|{f}<<straße|str.|strasse|weg|gasse|platz|allee>>|{w}<<straße|straße|str.|weg|platz|ring|damm>>"
    "|{g}-{f}-<<Straße|Str.|Platz|Weg>>|<<Am|Zum|Im|Auf dem|Hinter dem>> {w}<<berg|feld|graben|hof|bach>>"
    "|<<Berliner|Kölner|Wiener|Leipziger|Alte|Lange|Neue>> <<Straße|Str.|Allee|Landstraße>>>> {no}"
)
_DE_WORDS = (
    "Haupt|Bahnhof|Schul|Garten|Dorf|Linden|Kirch|Wald|Birken|Mühlen|Rosen|Wiesen|Markt|Schloss|Sonnen"
)
_FR = (
    "{no}<<||,| bis>> <<rue|Rue|rue|avenue|Avenue|av.|boulevard|Bd|chemin|place|allée|impasse|quai|route>> "
    "<<{w}|{w}|{g} {f}|{f}|du Général {f}|Saint-{g}>>"
)
_FR_WORDS = """de la République|de la Gare|des Lilas|du Moulin|de l'Église|de la Paix|des Écoles|du Château|des Roses
|de Verdun|du 8 Mai 1945|des Tilleuls|de la Liberté|du Marché|Nationale|des Champs|de Paris|du Lac"""
_FR_UNIT = "<<Appt {k}|Bât. {a}|{k}e étage|Appartement {no}|Résidence {f}|BP {no}>>"
_ES = (
    "<<Calle|Calle|C/|C/.|Avenida|Av.|Avda.|Paseo|Plaza|Carretera|Ctra.|Camino|Ronda|Pasaje>> "
    "<<{w}|{w}|{g} {f}|{f}|de {g} {f}|San {g}|Dr. {f}|General {f}>><< |, |, | nº | No. | #>><<{no}|{no}|{no}|{no}|{no}|s/n>>"
)
_ES_WORDS = """Mayor|Real|de la Constitución|del Sol|Libertad|Independencia|Los Olivos|de la Paz|Reforma|5 de Mayo
|Las Flores|del Mar|de Andalucía|Central|Los Pinos|9 de Julio|del Carmen|Universidad|Gran Vía|Las Américas"""
_ES_UNIT = "<<{k}º {a}|{k}º{a}|{k}º izda.|{k}º dcha|Piso {k}|Depto. {no}|Bajo {a}|portal {k}, {k}º|Int. {k}|Col. {f}>>"
_PT = (
    "<<Rua|Rua|R.|Avenida|Av.|Travessa|Praça|Alameda|Largo|Estrada>> <<{g} {f}|{g} {f}|Dr. {g} {f}|São {g}|das Flores"
    "|da Liberdade|do Comércio|25 de Abril|Sete de Setembro|da República|XV de Novembro>><<, |, | |, nº >>{no}"
)
_NL = "<<{road}|<<{f}|Kerk|Dorps|Molen|Stations|School|Heren|Nieuw|Van {f}>><<straat|weg|laan|gracht|plein|kade>>>> {no}"
_RU = (
    "<<<<ул.|ул.|улица|пр-т|проспект|пер.|бульвар|наб.>> <<{f.gen}|{w}>>|{w} <<улица|ул.>>|{road}>>"
    "<<, д. |, д. |, | |, дом >>{no}"
)
_RU_WORDS = (
    "Ленина|Советская|Мира|Садовая|Школьная|Центральная|Молодёжная|Лесная|Победы|Тверская|Новая|Заводская"
)
_RU_UNIT = "<<кв. {no}|кв. {no}|корп. {k}, кв. {no}|стр. {k}|офис {no}>>"
_BIG_FIRST = "<<{postcode}, |{postcode}, {country}, ||>><<г. |>>{city}, {street}"
_AR = "<<{no} ||مبنى {no}، >><<شارع|شارع|طريق>> <<{g} {f}|الملك {g}|الأمير {g}|{w}|{w}>><<|، حي {w}>>"
_AR_WORDS = "النصر|التحرير|الجمهورية|النيل|السلام|الجامعة|العليا|الروضة|النزهة|الزهور|الاستقلال|المطار"
_AR_UNIT = "<<شقة {k}|الطابق {k}|عمارة {k}|ص.ب {no}>>"
_AR_LATIN = "<<{no} |Villa {k}, |Building {no}, |Office {no}, {f} Tower, >><<{g} {f}|Al {f}|King {g}|Sheikh {g}>> <<Street|St|Road>>"
_PLAIN = "<<{line}|{road} {no}>>"


def _spanish(code: str, names: str, postcode: str, cities: str = "", locale: str = "") -> Country:
    street = f"<<{_ES}|{{line}}>>" if locale else _ES
    return Country(code, "es", names, postcode, street, _ES_UNIT, cities, locale, _ES_WORDS)


def _english(code: str, names: str, postcode: str, cities: str, states: str = "") -> Country:
    return Country(code, "en", names, postcode, _EN_FLAT, "", cities, "", _EN_WORDS, states)


def _french(code: str, names: str, postcode: str, cities: str) -> Country:
    return Country(code, "fr", names, postcode, _FR, _FR_UNIT, cities, "", _FR_WORDS)


# fmt: off
COUNTRIES = (
    Country("US", "en", "USA|United States|US|U.S.A.", "#####|#####|#####|#####-####", "", words=_EN_WORDS,
            cities="New York|Brooklyn|Los Angeles|Chicago|Houston|Phoenix|Philadelphia|San Antonio|San Diego|Dallas|San Jose|Austin"
            "|San Francisco|Seattle|Denver|Boston|Portland|Las Vegas|Atlanta|Miami|Minneapolis|St. Louis|Salt Lake City|Charlotte"
            "|Columbus|Detroit|Baltimore|Milwaukee|Albuquerque|Tucson|Sacramento|Kansas City|Omaha|Raleigh|Tampa|Pittsburgh|Palo Alto"),
    _english("GB", "UK|United Kingdom|England|Scotland", "?% #??|??% #??|??%# #??|??%? #??",
             "London|London|Manchester|Leeds|Bristol|Glasgow|Edinburgh|Cardiff|Reading|Bath|York|Norwich|Milton Keynes"
             "|Newcastle upon Tyne|St Albans|Brighton|Belfast|Guildford, Surrey|Maidstone, Kent|Oxford|Sheffield"),
    _english("IE", "Ireland", "?## ?#?#|D0% ??##", "Dublin|Dublin 8|Cork|Galway|Limerick|Naas", "Co. Cork|Co. Kildare"),
    _english("AU", "Australia", "%###", "Sydney|Melbourne|Brisbane|Perth|Fitzroy|Parramatta|Geelong", "NSW|VIC|QLD|WA"),
    _english("NZ", "New Zealand", "####", "Auckland|Wellington|Christchurch|Dunedin|Hamilton|Te Aro"),
    _english("CA", "Canada", "?#? #?#|?#?#?#", "Toronto|Vancouver|Calgary|Ottawa|Halifax|Winnipeg", "ON|BC|AB|Ontario|NS"),
    _english("ZA", "South Africa", "####", "Cape Town|Johannesburg|Durban|Pretoria|Sandton|Stellenbosch"),
    _english("HK", "Hong Kong", "", "Wan Chai|Central|Kowloon|Tsim Sha Tsui|Mong Kok|Sha Tin"),
    _english("JM", "Jamaica", "", "Kingston|Montego Bay|Spanish Town"),
    Country("SG", "en", "Singapore", "######", "<<Blk |>>{no} {w} <<Avenue {k}|Street {k}|Road>>", "#{k}-{no}", "Singapore",
            words="Ang Mo Kio|Bedok North|Tampines|Orchard|Jurong West|Bukit Timah", layout="{street}, {city} {postcode}"),
    Country("IN", "en-IN", "India", "%#####|%## ###",
            "<<{no}|Flat {no}, {g} <<Apartments|Residency|Towers>>|H.No. {k}-{no}|Plot No. {no}|{no}/{k}|{a}-{no}>>, "
            "<<{road}|{g} Nagar|Sector {k}|{k}th Cross, {g} Layout|MG Road|{f} Marg>><<||, {g} Nagar|, Near {g} Temple>>",
            locale="en_IN", states="Maharashtra|Karnataka|Tamil Nadu|Delhi|Uttar Pradesh|Gujarat|Kerala"),
    Country("IN", "hi", "भारत", "%#####", "<<मकान नंबर |फ्लैट |>>{no}, <<{g} नगर|{f} मार्ग|सेक्टर {k}|{f} रोड|गली नंबर {k}, {g} विहार>>",
            locale="hi_IN", layout="{street}, {city}<<| - {postcode}| {postcode}>>"),
    Country("PK", "en-IN", "Pakistan", "%####", "House <<No. |#|>>{no}, <<Street {k}|Block {a}|{f} Road>>, <<{a}-{k}/{k}|{f} Town>>",
            cities="Karachi|Lahore|Islamabad|Rawalpindi"),
    Country("BD", "en-IN", "Bangladesh", "%###", "House {no}, Road {k}, <<Banani|Gulshan|Dhanmondi>>", cities="Dhaka|Sylhet"),
    Country("NG", "en-AF", "Nigeria", "%#####", "<<|Plot >>{no} {g} {f} <<Street|Close|Road>>", cities="Lagos|Ikeja|Abuja|Ibadan"),
    Country("KE", "en-AF", "Kenya", "00%00", "<<{no} {f} <<Avenue|Road>>|P.O. Box {no}>>", cities="Nairobi|Mombasa|Kisumu"),
    Country("PH", "es", "Philippines", "%###", "{no} {f} <<St.|Street|Ave.>><<|, Brgy. San {g}>>", cities="Makati|Quezon City|Cebu City"),
    Country("MY", "id", "Malaysia", "%####", "<<No. |Lot |>>{no}, Jalan {f}<<| {k}/{k}>>, Taman {g}", cities="Kuala Lumpur|Petaling Jaya|Ipoh"),
    Country("ID", "id", "Indonesia", "%####", "<<{line}|<<Jl.|Jalan>> <<Raya |>>{f} No. {no}>>", "RT 0{k}/RW 0{k}", locale="id_ID"),
    Country("VN", "vi", "Việt Nam|Vietnam", "%#####", "<<Số |>>{no}<<|/{k}>> <<đường |>>{road}", "<<Phường {k}, |>>Quận {k}", locale="vi_VN"),
    Country("TH", "th", "ประเทศไทย", "%###0", "{no}<<|/{k}>> <<หมู่ {k} |ซอย{f} |>>{road}", locale="th_TH", layout="{street} {city} {postcode}"),
    Country("TH", "en", "Thailand", "%###0", "{no}/{k} <<Moo {k}, |Soi {k}, |>><<Sukhumvit|Silom|Rama IV|Phahonyothin>> <<Road|Rd>>",
            cities="Bangkok|Chiang Mai|Phuket"),
    Country("DE", "de", "Deutschland|Germany", "#####|#####|#####|D-#####", _DE, "<<{k}. OG|Whg. {k}|Hinterhaus>>", "", "de_DE", _DE_WORDS),
    Country("AT", "de", "Österreich|Austria", "%###|A-%###", _DE + "<<||/{k}|/{k}/{k}>>", "Top {k}", "", "de_AT", _DE_WORDS),
    Country("CH", "de", "Schweiz|Switzerland", "%###|CH-%###", _DE, "Postfach {no}", "", "de_CH", _DE_WORDS),
    _french("FR", "France", "####0|750##", "Paris|Paris|Lyon|Marseille|Toulouse|Nantes|Lille|Bordeaux|Rennes|Saint-Étienne"
            "|Aix-en-Provence|Boulogne-Billancourt|Le Havre|Dijon|Nice|Ivry-sur-Seine|Paris Cedex 08|La Rochelle|Angers"),
    _french("LU", "Luxembourg", "L-%###", "Luxembourg|Esch-sur-Alzette|Differdange"),
    _french("MA", "Maroc|Morocco", "%###0", "Casablanca|Rabat|Marrakech|Fès"),
    _french("TN", "Tunisie|Tunisia", "%###", "Tunis|Sfax|Sousse"),
    _french("SN", "Sénégal", "%###0", "Dakar|Thiès|Saint-Louis"),
    Country("CA", "fr", "Canada", "?#? #?#", _FR, "app. {k}", "Montréal|Québec|Laval|Gatineau", "", _FR_WORDS, "QC|Québec"),
    Country("BE", "fr", "Belgique|Belgium", "%##0", "<<Rue|Avenue|Chaussée>> <<{w}|{g} {f}>> {no}", "bte {k}",
            "Bruxelles|Liège|Namur|Ixelles", "", _FR_WORDS),
    Country("BE", "nl", "België|Belgium", "%##0", _NL, "bus {k}", locale="nl_BE"),
    Country("NL", "nl", "Nederland|Netherlands|The Netherlands", "%### ??|%###??", _NL, locale="nl_NL"),
    _spanish("ES", "España|Spain", "#####", locale="es_ES"),
    _spanish("MX", "México|Mexico", "#####|C.P. #####", "Ciudad de México|CDMX|Guadalajara|Monterrey|Puebla|Mérida|Toluca"),
    _spanish("AR", "Argentina", "%###|?%###???", locale="es_AR"),
    _spanish("CL", "Chile", "%###000", locale="es_CL"),
    _spanish("CO", "Colombia", "######", locale="es_CO"),
    _spanish("PE", "Perú|Peru", "15###", "Lima|Miraflores|Arequipa|Cusco"),
    _spanish("UY", "Uruguay", "%##00", "Montevideo|Salto"),
    _spanish("EC", "Ecuador", "######", "Quito|Guayaquil|Cuenca"),
    _spanish("VE", "Venezuela", "%###", "Caracas|Maracaibo|Valencia"),
    Country("BR", "pt", "Brasil|Brazil", "#####-###|CEP #####-###", _PT, "<<apto {no}|Apto. {no}|Bloco {a}|sala {no}|Centro|Vila {g}|Jardim {f}>>",
            "São Paulo|Rio de Janeiro|Belo Horizonte|Curitiba|Porto Alegre|Recife|Salvador|Campinas", states="SP|RJ|MG|PR|RS|BA"),
    Country("PT", "pt", "Portugal", "%###-###", _PT, "<<{k}º Esq.|{k}º Dto|R/C|{k}º andar>>", locale="pt_PT"),
    Country("IT", "it", "Italia|Italy", "#####", "<<Via|Via|Via|Viale|Corso|Piazza|Vicolo|Largo|P.zza>> <<{g} {f}|{f}|San {g}|{w}>><< |, >>{no}",
            "<<int. {k}|Scala {a}|Piano {k}>>", "", "it_IT", "Roma|della Repubblica|dei Mille|XX Settembre|del Corso|Nazionale", "(MI)|(RM)|TO|NA"),
    Country("PL", "pl", "Polska|Poland", "##-###", "<<ul. |ul. |ul. |al. |os. |pl. |>><<{road}|{road}|{g.gen} {f.gen}>> {no}<<||/{k}| m. {k}| lok. {k}>>",
            locale="pl_PL"),
    Country("CZ", "cs", "Česká republika|Czechia", "%## ##", "{road} {no}<<|/{k}>>", locale="cs_CZ"),
    Country("SK", "sk", "Slovensko|Slovakia", "### ##", "{road} {no}<<|/{k}>>", locale="sk_SK"),
    Country("SI", "sl", "Slovenija|Slovenia", "%###", _PLAIN, locale="sl_SI"),
    Country("HR", "hr", "Hrvatska|Croatia", "%#000", "<<{road}|<<Ulica|Trg>> {g.gen} {f.gen}>> {no}", locale="hr_HR"),
    Country("RS", "hr", "Srbija|Serbia", "%#000", "<<Bulevar |Kralja |>>{g.gen} {f.gen} {no}", cities="Beograd|Novi Sad|Niš"),
    Country("HU", "hu", "Magyarország|Hungary", "%###", "<<{road}|{f} {g} <<utca|út|tér|u.|körút>>>> {no}.", "{k}. em. {k}.",
            "Budapest|Debrecen|Szeged|Pécs|Győr", "hu_HU", layout="<<{postcode} |>>{city}, {street}"),
    Country("RO", "ro", "România|Romania", "######", "<<Str.|Strada|Bd.|Calea|Aleea>> {g} {f} <<nr. |>>{no}", "bl. {a}{k}, sc. {k}, ap. {k}", locale="ro_RO"),
    Country("DK", "da", "Danmark|Denmark", "%###", "{road} {no}", "<<{k}. th|{k}. tv.|st.|{k}. sal>>", locale="da_DK"),
    Country("SE", "sv", "Sverige|Sweden", "%## ##", "{road} {no}", "lgh 1{k}0{k}", locale="sv_SE"),
    Country("NO", "no", "Norge|Norway", "####", "<<{road}|{g} {f}s <<gate|vei>>|Storgata>> {no}", "", "Oslo|Bergen|Trondheim|Tromsø|Ås", "no_NO"),
    Country("FI", "fi", "Suomi|Finland", "####0", "{road} {no}<<|| {a} {k}>>", locale="fi_FI"),
    Country("IS", "no", "Ísland|Iceland", "%##", "<<Lauga|Skóla|Hverfis|Borgar>><<vegur|gata|braut>> {no}", cities="Reykjavík|Akureyri"),
    Country("EE", "et", "Eesti|Estonia", "%####", "{f} <<tn|tee|mnt|puiestee>> {no}<<|-{k}>>", cities="Tallinn|Tartu|Pärnu"),
    Country("LV", "lv", "Latvija|Latvia", "LV-%###", "{f} <<iela|bulvāris>> {no}<<|-{k}>>", cities="Rīga|Liepāja|Jelgava"),
    Country("LT", "lt", "Lietuva|Lithuania", "LT-#####", "{f} <<g.|pr.|gatvė>> {no}<<|-{k}>>", cities="Vilnius|Kaunas|Klaipėda"),
    Country("TR", "tr", "Türkiye|Turkey", "####0", "<<{w} <<Mah.|Mahallesi>> |>><<{w}|{f}|{g} {f}|{no}.>> <<Cad.|Caddesi|Sok.|Sokak|Bulvarı>> No<<:|: |. >>{no}",
            "<<D:{k}|Kat {k} Daire {k}>>", "İstanbul|Kadıköy/İstanbul|Çankaya/Ankara|İzmir|Bursa|Antalya", "", "Atatürk|Cumhuriyet|Yeni|Fatih|Bağdat|Gül"),
    Country("GR", "el", "Ελλάδα|Greece", "%## ##", "<<|Οδός |Λεωφ. >>{road} {no}", locale="el_GR"),
    Country("RU", "ru", "Россия|Russia", "%#####", _RU, _RU_UNIT, "Москва|Москва|Санкт-Петербург|Казань|Екатеринбург|Новосибирск|Самара|Тверь"
            "|Нижний Новгород|Ростов-на-Дону|Пермь", "ru_RU", _RU_WORDS, layout=f"<<{_BIG_FIRST}|{{street}}, {{city}}<<|, {{postcode}}>>>>"),
    Country("KZ", "ru", "Казахстан", "0#####", _RU, _RU_UNIT, "Алматы|Астана|Шымкент", "ru_RU", _RU_WORDS, layout=_BIG_FIRST),
    Country("UA", "uk", "Україна|Ukraine", "#####", "<<вул.|вулиця|просп.|пров.>> <<{road}|{g.gen} {f.gen}>>, <<буд. |>>{no}", "кв. {no}",
            "Київ|м. Київ|Львів|Харків|Одеса|Дніпро", "uk_UA"),
    Country("BG", "bg", "България|Bulgaria", "%###", "<<ул.|бул.>> {g} {f} {no}", "ет. {k}, ап. {k}", "София|Пловдив|Варна"),
    Country("GE", "en", "Georgia", "0###", _PLAIN, locale="ka_GE"),
    Country("IL", "he", "ישראל", "%######", "<<רחוב |>>{road} {no}", "דירה {k}", locale="he_IL"),
    Country("IR", "fa", "ایران", "%#########", "خیابان {f}، <<کوچه {g}، |>>پلاک {no}", "واحد {k}", "تهران|اصفهان|شیراز", layout="{city}، {street}"),
    Country("EG", "ar", "مصر", "%####", _AR, _AR_UNIT, "القاهرة|الجيزة|الإسكندرية|عمّان|بيروت", "", _AR_WORDS, layout="{street}، {city}<<||، {country}>>"),
    Country("SA", "ar", "السعودية", "%####", _AR, _AR_UNIT, "الرياض|جدة|الدمام", "", _AR_WORDS, layout="{street}، {city}<<| {postcode}>>"),
    Country("AE", "ar*", "UAE|United Arab Emirates", "", _AR_LATIN, "PO Box {no}{k}", "Dubai|Abu Dhabi|Sharjah"),
    Country("EG", "ar*", "Egypt", "%####", _AR_LATIN, "", "Cairo|Giza|Maadi, Cairo|Alexandria"),
    Country("JP", "ja", "日本", "〒###-####|###-####", "{town}<<{k}-{k}-{k}|{k}丁目{k}-{k}|{k}丁目{k}番{k}号|{no}-{k}|{no}番地>>",
            "<<<<コーポ|メゾン|ハイツ>>{f}{k}0{k}<<|号室>>|{f}ビル{k}<<階|F>>>>", locale="ja_JP", layout="<<{postcode} |{postcode}\\n|>><<{state}|{state}|>>{city}{street}"),
    Country("JP", "ja*", "Japan", "###-####", "{k}-{k}-{k} <<{f}|{f}-cho|Nishi-{f}>>", "{f} Bldg. {k}F", "Shibuya-ku, Tokyo|Minato-ku, Tokyo|Osaka|Kyoto",
            layout="{street}, {city} {postcode}<<|, {country}>>"),
    Country("CN", "zh", "中国", "%###00", "<<朝阳区|海淀区|浦东新区|南山区|天河区|西湖区|武侯区|高新区|>><<{w}|{w}|{g}>><<路|街|大道|东路|南路|大街>>{no}号",
            "<<{k}号楼{k}单元{k}0{k}室|{g}大厦{k}层|{g}小区{k}栋{k}0{k}|{k}0{k}室>>", "北京市|上海市|广东省深圳市|广州市|浙江省杭州市|四川省成都市|江苏省南京市|武汉市",
            "", "人民|中山|解放|建设|长安|建国|和平|科技|文化|新华|世纪|学院", layout="{city}{street}<<||| {postcode}>>"),
    Country("CN", "zh*", "China", "%###00", "<<Room {no}, |>><<No. |>>{no} {g} <<Road|Rd|Lu|East Road>>, {g} District", cities="Beijing|Shanghai|Shenzhen",
            layout="{street}, {city}<<| {postcode}>><<|, {country}>>"),
    Country("TW", "zh", "台灣", "%##", "<<大安區|信義區|中正區|西屯區>>{road}<<路|街>><<|二段|四段>><<|{no}巷>>{no}號", "{k}樓", "台北市|新北市|臺中市|高雄市", "zh_TW",
            layout="<<{postcode}|>>{city}{street}"),
    Country("KR", "ko", "대한민국", "#####", "<<강남구|마포구|종로구|서초구|중구|해운대구|분당구>> <<{w}<<로|대로|로{k}길>> {no}|{w}동 {no}-{k}>>", "<<10{k}동 {k}0{k}호|{k}층>>",
            "서울특별시|서울시|서울|부산광역시|경기도 성남시|인천광역시|대구", "", "테헤란|세종|역삼|반포|올림픽|중앙|도산|판교|월드컵|삼성", layout="<<||({postcode}) >>{city} {street}"),
    Country("KR", "ko*", "South Korea", "#####", "{no} <<Teheran|Sejong|Olympic|Dosan>>-<<ro|daero|ro {k}-gil>>, <<Gangnam|Mapo|Jung>>-gu", cities="Seoul|Busan",
            layout="{street}, {city} {postcode}<<|, {country}>>"),
)
# fmt: on
