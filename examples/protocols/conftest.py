import asyncio
import threading

import pytest


@pytest.fixture(scope="session")
def smtp_port():
    """An aiosmtpd server that drops its mail, on a free port of the loopback interface."""
    from aiosmtpd.handlers import Sink
    from aiosmtpd.smtp import SMTP

    loop = asyncio.new_event_loop()
    listening = loop.create_server(lambda: SMTP(Sink(), hostname="localhost"), "127.0.0.1", 0)
    server = loop.run_until_complete(listening)
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    yield server.sockets[0].getsockname()[1]
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    server.close()
    for task in asyncio.all_tasks(loop):
        task.cancel()
    loop.run_until_complete(asyncio.sleep(0.01))
    loop.close()
