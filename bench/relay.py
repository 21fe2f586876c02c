"""The baseline: a bare FastAPI relay that passes each message to everyone at its table, and saves nothing."""

import sys
from collections import defaultdict
from contextlib import suppress
from itertools import count

import uvicorn
from fastapi import FastAPI, WebSocket, WebSocketDisconnect

app = FastAPI()
tables: dict[str, list[WebSocket]] = defaultdict(list)
numbers = count(1)


@app.get("/healthz")
async def healthz() -> str:
    return "ok"


@app.websocket("/campaigns/{table}/live")
async def relay(socket: WebSocket, table: str) -> None:
    await socket.accept()
    tables[table].append(socket)
    with suppress(WebSocketDisconnect):
        while True:
            message = await socket.receive_text()
            frame = f"<!--{next(numbers)}-->{message}".ljust(740)
            for seat in tables[table]:
                await seat.send_text(frame)
    tables[table].remove(socket)


if __name__ == "__main__":
    uvicorn.run(app, port=int(sys.argv[1]), log_level="error", ws_per_message_deflate=False)
