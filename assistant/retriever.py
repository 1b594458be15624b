"""The hybrid search as a LangChain retriever."""

from dataclasses import asdict
from typing import Any

from langchain_core.callbacks import CallbackManagerForRetrieverRun
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from langchain_core.runnables import RunnableConfig, run_in_executor
from langsmith import tracing_context
from pydantic import InstanceOf

from assistant.library import Library
from assistant.papers import Filter
from assistant.retrieval import search


class AbstractRetriever(BaseRetriever):
    """A document is a paper: its abstract, with the other fields and the score as metadata."""

    library: InstanceOf[Library]
    k: int = 4
    filter: Filter | None = None

    def invoke(self, input: str, config: RunnableConfig | None = None, **kwargs: Any) -> list[Document]:
        with tracing_context(enabled=self.library.settings.trace):
            return super().invoke(input, config, **kwargs)

    async def ainvoke(self, input: str, config: RunnableConfig | None = None, **kwargs: Any) -> list[Document]:
        return await run_in_executor(config, self.invoke, input, config, **kwargs)

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun, k: int | None = None
    ) -> list[Document]:
        documents = []
        for hit in search(self.library, query, top=k or self.k, filter=self.filter):
            metadata: dict[str, Any] = asdict(hit.paper) | {"score": hit.score}
            documents.append(Document(metadata.pop("abstract"), id=hit.paper.id, metadata=metadata))
        return documents
