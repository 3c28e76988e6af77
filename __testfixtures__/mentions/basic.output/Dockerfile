FROM node:22
RUN npm install --no-save @modelcontextprotocol/server zod
