import asyncio
import json
import os
import re
import sys

from mcp import Client, StdioServerParameters

from tests.api.calls import QUESTION, copy_of
from tests.serving import ROOT


def test_the_documented_configuration_gives_four_read_only_tools(sample, flash, tmp_path):
    [configuration] = re.findall(r"```json\n(.*?)```", (ROOT / "docs/api.md").read_text(encoding="utf-8"), re.DOTALL)
    entry = json.loads(configuration.replace("/path/to/library", copy_of(sample, tmp_path).as_posix()))
    entry = entry["mcpServers"]["abstracts"]
    assert entry["command"] == "abstracts"
    env = {**os.environ, **entry["env"], "PYTHONPATH": str(ROOT)}
    command = StdioServerParameters(command=sys.executable, args=["-m", "ui.cli", *entry["args"]], env=env)

    async def session():
        async with Client(command) as client:
            tools = (await client.list_tools()).tools
            assert [tool.name for tool in tools] == ["search", "ask", "verify", "get_paper"]
            assert all(tool.annotations.read_only_hint and tool.output_schema for tool in tools)

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                return result.content[0].text if result.is_error else result.structured_content

            assert (await call("search", query="FlashSampling", top=1))["hits"][0]["paper"]["id"] == flash.id
            assert "H100" in (await call("ask", question=QUESTION))["statements"][0]["citations"][0]["quote"]
            verdict = await call("verify", statement="FlashSampling is 977 times faster.", papers=[flash.id])
            assert verdict["support"] == "rejected"
            assert (await call("get_paper", id=flash.id))["abstract"] == flash.abstract
            assert "No paper in the library has the id" in await call("get_paper", id="nowhere")
            assert "1000" in await call("search", query="a", top=5000)

    asyncio.run(session())
