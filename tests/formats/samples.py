"""One made-up paper as each producer writes it."""

TITLE = "Moss on café walls"
ABSTRACT = "Moss grew by 50% in the wet season, on all walls (p<0.05). Shade mattered most."
DOI = "10.1000/moss.1"
_XML_ABSTRACT = ABSTRACT.replace("<", "&lt;")
_INDEX = ", ".join(
    f'"{word}": {[at for at, other in enumerate(ABSTRACT.split()) if other == word]}' for word in set(ABSTRACT.split())
)

# Each has the title, abstract and DOI above, the year 2020, and two authors, "Author" and "Writer".
SAMPLES = {
    "RIS": f"TY  - JOUR\nAU  - Author, A.\nAU  - Writer, B.\nTI  - {TITLE}\nPY  - 2020///\nDO  - {DOI}\n"
    f"AB  - {ABSTRACT}\nER  - \n",
    "RIS from Ovid": f"1.\nTY  - JOUR\nT1  - {TITLE}\nA1  - Author, A.\nA1  - Writer, B.\nY1  - 2020//\n"
    f"N2  - {ABSTRACT}\nDO  - http://dx.doi.org/{DOI}\nER  -\nNL  - J Walls\n\n"
    f"Link to the full text: https://example.org\n",
    "RIS from Cochrane": f"Record #1 of 1\nProvider: Example\nContent: text/plain\n\nTY  -  JOUR\nAU  -  Author, A\n"
    f"AU  -  Writer, B\nTI  -  {TITLE}\nPY  -  2020\nDO  -  {DOI}\nAB  -  {ABSTRACT}\nER  -  \n",
    "MEDLINE": f"PMID- 123\nDP  - 2020 Mar\nTI  - Moss on\n      café walls\nLID - S01 [pii]\nLID - {DOI} [doi]\n"
    f"AB  - {ABSTRACT}\nFAU - Author, A\nAU  - Author A\nFAU - Writer, B\nAU  - Writer B\nSO  - J Walls. 2020\n",
    "Web of Science": f"FN Web of Science\nVR 1.0\nPT J\nAU Author, A\n   Writer, B\nTI Moss on\n   café walls\n"
    f"AB {ABSTRACT}\nPY 2020\nDI {DOI}\nER\n\nEF\n",
    "RefWorks": f"RT Journal Article\nA1 Author, A.\nA1 Writer, B.\nT1 {TITLE}\nYR 2020\nAB {ABSTRACT}\nDO {DOI}\n",
    "EndNote tagged": f"%0 Journal Article\n%T {TITLE}\n%A Author, A.\n%A Writer, B.\n%D 2020\n%R {DOI}\n"
    f"%X {ABSTRACT}\n",
    "Cochrane text": f"Record #1 of 1\nID: CN-1\nAU: Author A\nAU: Writer B\nTI: {TITLE}\nYR: 2020\nDOI: {DOI}\n"
    f"AB: {ABSTRACT}\n",
    "BibTeX": '% exported\n@string{y = "2020"}\n@Article{key,\n  Title = "{Moss} on " # {caf{\\\'e} walls},\n'
    f"  author = {{Author, A. and\n B.~Writer}},\n  year = y, doi = {{{DOI}}},\n  % note = {{unclosed,\n"
    f"  abstract = {{{ABSTRACT}}},\n  note = {{one}}, note = {{two}}\n}}\n",
    "BibTeX with no key": f"@article{{title={{{TITLE}}}, author={{Author, A. and Writer, B.}}, date={{2020-03}},\n"
    f"doi={{{DOI}}}, abstract={{{ABSTRACT}}}}}",
    "PubMed text": f"1. J Walls. 2020 Mar;1(2):3-4. doi: \n{DOI}.\n\n{TITLE}\n\n[Article in French]\n\n"
    f"Author A(1), Writer B(1)(2).\n\nAuthor information:\n(1)An institute.\n\nComment in\n    J Walls. 2021;2:1.\n\n"
    f"{ABSTRACT}\n\n© 2020 A publisher.\n\nDOI: {DOI}\nPMID: 123\n\nConflict of interest statement: None.\n",
    "Scopus CSV": f'Authors,Title,Year,Source title,DOI,Abstract\n"Author A., Writer B.",{TITLE},2020,J Walls,{DOI},'
    f'"{ABSTRACT} © 2020 A publisher."\n',
    "Dimensions CSV": '"About the data: exported today, for a search of title, abstract"\n'
    f'Rank,Publication ID,DOI,Title,Abstract,PubYear,Authors\n1,pub.1,{DOI},{TITLE},"{ABSTRACT}",2020,'
    '"Author, A.; Writer, B."\n',
    "Embase CSV by rows": f'"TITLE","{TITLE}"\n"AUTHOR NAMES","Author A.","Writer B."\n"PUBLICATION YEAR","2020"\n'
    f'"ABSTRACT","{ABSTRACT}"\n"DOI","{DOI}"\n',
    "Rayyan CSV": f'key,title,year,authors,doi,abstract\nr-1,{TITLE},2020,"Author, A. and Writer, '
    f'B.",{DOI},"{ABSTRACT}"\n',
    "typed sheet": f"sep=;\nMy reading list;;;;\n\n STUDY TITLE ;Abstract (English);Year;doi;Author(s)\n;;;;\n"
    f"{TITLE};{ABSTRACT};2.020;doi:{DOI.upper()};A. Author and B. Writer\nTotal;;2020;;\n",
    "Web of Science TSV": f'PT\tAU\tTI\tID\tAB\tPY\tDI\nJ\tAuthor, A; Writer, B\t{TITLE}\t"A" WORD\t{ABSTRACT}\t'
    f"2020\t{DOI}\t\n",
    "Markdown table": "| Title | Authors | Year | DOI | Abstract |\n|---|---|---|---|---|\n"
    f"| {TITLE} | A. Author, B. Writer | 2020 | {DOI} | {ABSTRACT} |\n",
    "labelled text": f"Title: {TITLE}\nAuthors: A. Author, B. Writer\nYear: 2020\nDOI: {DOI}\nAbstract: {ABSTRACT}\n",
    "Markdown": f"# Reading list\n\n## 1. {TITLE}\n\n- **Authors:** A. Author, B. Writer\n- **Year:** 2020\n"
    f"- **DOI:** {DOI}\n\n### Abstract\n\n{ABSTRACT}\n\n---\n",
    "PubMed XML": '<?xml version="1.0"?>\n<!DOCTYPE PubmedArticleSet SYSTEM "pubmed.dtd">\n<PubmedArticleSet>'
    "<PubmedArticle><MedlineCitation><PMID>123</PMID><Article><Journal><JournalIssue><PubDate><MedlineDate>2020 Spring"
    "</MedlineDate></PubDate></JournalIssue></Journal><ArticleTitle>Moss on <i>café</i> walls</ArticleTitle>"
    f"<Abstract><AbstractText>{_XML_ABSTRACT}</AbstractText></Abstract><AuthorList><Author><LastName>Author</LastName>"
    "</Author><Author><CollectiveName>Writer</CollectiveName></Author></AuthorList></Article></MedlineCitation>"
    '<PubmedData><ReferenceList><Reference><ArticleIdList><ArticleId IdType="doi">10.1000/other</ArticleId>'
    f'</ArticleIdList></Reference></ReferenceList><ArticleIdList><ArticleId IdType="doi">{DOI}</ArticleId>'
    "</ArticleIdList></PubmedData></PubmedArticle></PubmedArticleSet>",
    "EndNote XML": "<xml><records><record><contributors><authors><author><style>Author, A.</style></author>"
    "<author>Writer, B.</author></authors></contributors><titles><title><style>Moss on </style><style>caf&eacute; walls"
    f"</style></title></titles><dates><year>2020</year></dates><electronic-resource-num>{DOI}</electronic-resource-num>"
    f"<abstract>{_XML_ABSTRACT}\x0b</abstract></record></records></xml>",
    "Atom": f'<feed xmlns:arxiv="a"><title>A query</title><entry><id>http://arxiv.org/abs/2001.00001v2</id>'
    f"<updated>2023-01-01</updated><published>2020-01-01</published><title>{TITLE}</title><summary>{_XML_ABSTRACT}"
    "</summary><author><name>A. Author</name><arxiv:affiliation>An institute</arxiv:affiliation></author>"
    f"<author><name>B. Writer</name></author><arxiv:doi>{DOI}</arxiv:doi></entry></feed>",
    "OAI with Dublin Core": '<OAI-PMH><ListRecords><record><header status="deleted"/></record><!-- <record> -->'
    f"<record><metadata><oai_dc:dc><dc:title>{TITLE}</dc:title><dc:creator>Author, "
    f"A.</dc:creator><dc:creator>Writer, B."
    f"</dc:creator><dc:description><![CDATA[{ABSTRACT}]]></dc:description><dc:date>2020-01-01</dc:date>"
    f"<dc:identifier>doi:{DOI}</dc:identifier></oai_dc:dc></metadata></record></ListRecords></OAI-PMH>",
    "CSL-JSON": f'[{{"id": "k", "title": "{TITLE}", "abstract": "{ABSTRACT}", "DOI": "{DOI}",\n'
    f'"issued": {{"date-parts": '
    '[[2020, 3]]}, "author": [{"family": "Author", "given": "A."}, {"literal": "Writer"}]}]',
    "Crossref": f'{{"status": "ok", "message": {{"items": [{{"title": ["{TITLE}"], "DOI": "{DOI}", "abstract": '
    f'"<jats:title>Abstract</jats:title><jats:p>{_XML_ABSTRACT}</jats:p>", "created": {{"date-parts": [[2022]]}}, '
    '"issued": {"date-parts": [[2020]]}, "author": [{"family": "Author"}, {"name": "Writer"}]}]}}',
    "OpenAlex": f'{{"meta": {{"count": 1}}, "results": [{{"title": "{TITLE}", "doi": "https://doi.org/{DOI}", '
    f'"publication_year": 2020, "abstract_inverted_index": {{{_INDEX}}}, "authorships": '
    '[{"author": {"display_name": "A. Author"}}, {"author": {"display_name": "B. Writer"}}]}]}',
    "Semantic Scholar": f'{{"total": 1, "data": [{{"paperId": "f0", "externalIds": {{"DOI": "{DOI}"}}, '
    f'"title": "{TITLE}", '
    f'"abstract": "{ABSTRACT}", "year": 2020, "authors": [{{"name": "A. Author"}}, {{"name": "B. Writer"}}]}}]}}',
    "Europe PMC": f'{{"hitCount": 1, "resultList": {{"result": [{{"doi": "{DOI}", "title": "{TITLE}", '
    f'"pubYear": "2020", '
    f'"authorString": "Author A, Writer B.", "abstractText": "{ABSTRACT}"}}]}}}}',
    "Lens": f'{{"total": 1,\n"data": [\n{{"title": "{TITLE}", "abstract": "{ABSTRACT}", "year_published": 2020, '
    f'"external_ids": [{{"type": "doi", "value": "{DOI}"}}], '
    '"authors": [{"first_name": "A.", "last_name": "Author"}, {"last_name": "Writer"}]}\n]}',
    "JSON in a fence": f'```json\n// my list\n{{\n"my papers": [{{"Title": "{TITLE}", "Abstract": "{ABSTRACT}", '
    f'"Year": 2020.0, "DOI": "{DOI}", "cited": NaN, "Authors": "Author, A.; Writer, B."}}]\n}}\n```\n',
    "JSON Lines": f'{{"_id": 1, "title": "{TITLE}", "text": "{ABSTRACT}", "date": "2020-03", "doi": "{DOI}", '
    '"authors": ["A. Author", "B. Writer"]}\n',
}
