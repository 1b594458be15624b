"""The peer: LangChain's usual recipe. It runs in an environment of its own, as it needs torch.

python peer.py FOLDER add FILE
python peer.py FOLDER ask QUESTION
"""

import json
import sys
from pathlib import Path


def main(folder: str, action: str, argument: str) -> None:
    from langchain_chroma import Chroma
    from langchain_huggingface import HuggingFaceEmbeddings
    from langchain_text_splitters import RecursiveCharacterTextSplitter

    embeddings = HuggingFaceEmbeddings(model_name="sentence-transformers/all-MiniLM-L6-v2")
    store = Chroma("abstracts", embeddings, persist_directory=folder)
    if action == "ask":
        print(store.similarity_search(argument))
        return
    records = [json.loads(line) for line in Path(argument).read_bytes().splitlines()]
    texts = [f"{record['title']}. {record['abstract']}" for record in records]
    splitter = RecursiveCharacterTextSplitter(chunk_size=1000, chunk_overlap=200)
    chunks = splitter.create_documents(texts, [{"id": record["id"]} for record in records])
    for at in range(0, len(chunks), 5000):  # Chroma caps a batch
        store.add_documents(chunks[at : at + 5000])


if __name__ == "__main__":
    main(*sys.argv[1:])
